#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Builds the kernel that debug.config describes, lays it out in the cache as
# fetch.sh does Debian's, and prints the directory. A build that was interrupted
# or whose configuration changed goes on from what is there.

. "$(dirname "$0")/lib.sh"

config=$top/tests/vm/debug.config
entry=$cache/kernel-debug

# Emulation spends most of its time in the checkers, so KASAN leaves them alone.
spared=(KASAN_SANITIZE_{lockdep,kmemleak,debugobjects,smp_processor_id}.o=n
	KASAN_SANITIZE_{trace_preemptirq,context_tracking,verifier}.o=n
	KASAN_SANITIZE_{unwind_frame,stacktrace,extable,rbtree}.o=n)

kbuild() {
	env -i PATH="$PATH" make -s -j "$(nproc)" -C "$tree" \
		O="$entry/headers" "${spared[@]}" "$@"
}

configure() {
	local dropped

	cat "$tree"/{kernel,arch/x86}/configs/tiny.config "$config" >wanted
	kbuild KCONFIG_ALLCONFIG="$entry/wanted" allnoconfig 2>&1 |
		sed '/warning: override:/d'
	if dropped=$(grep ^CONFIG "$config" | grep -vxFf headers/.config); then
		die "Kconfig dropped: $dropped"
	fi
}

build() {
	kbuild bzImage modules
	rm -rf lib
	kbuild INSTALL_MOD_PATH="$entry" INSTALL_MOD_STRIP=1 modules_install
	# With KASAN, the ELF kernel crashes at its direct entry point.
	cp headers/arch/x86/boot/bzImage vmlinux
	cp headers/include/config/kernel.release release
}

if ! cmp -s "$config" "$entry/built"; then
	"$top/tests/vm/packages.sh" guest debug
	tree=$("$top/tests/vm/fetch.sh" linux-tree)
	mkdir -p "$entry"
	cd "$entry" || exit
	lock lock "another build of the debug kernel"
	say "building the debug kernel in $entry"
	cp "$config" building
	configure >&2
	build >&2
	mv building built
fi
echo "$entry"
