#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: modules.sh KERNEL [--check]
# Builds devlat and the test modules for a guest kernel, and lays them out for
# modprobe under build/guest/KERNEL/lib/modules. --check instead compiles them
# apart, with W=1 and sparse.

. "$(dirname "$0")/lib.sh"

kernel=$("$top/tests/vm/fetch.sh" "kernel-${1-}$foreign")
release=$(<"$kernel/release")
dir=$top/build/guest/$1$foreign${2:+-check}

# Kbuild writes beside its sources, so each kernel gets a tree of links.
link_sources() {
	local file

	mkdir -p "$dir/src"
	find "$dir/src" -xtype l -delete
	while read -r file; do
		[[ $dir/src/$file -ef $top/$file ]] && continue
		mkdir -p "$(dirname "$dir/src/$file")"
		ln -sfr "$top/$file" "$dir/src/$file"
	done < <(find "$top" -mindepth 1 \( -name build -o -name '.*' \) -prune \
		-o \( -name '*.[ch]' -o -name Kbuild -o -name VERSION \) \
		! -name '*.mod.c' -printf '%P\n')
}

# The settings of the make that called us are not meant for Kbuild.
kbuild() {
	env -i PATH="$kernel/tools:$PATH" make -s -j "$(nproc)" \
		-C "$kernel/headers" M="$dir/src" DEVLAT_TESTS=1 KCFLAGS=-Werror \
		${foreign:+CROSS_COMPILE=aarch64-linux-gnu-} UBSAN_SANITIZE=y \
		"$@" modules 2>&1 |
		sed -u -e '/^Skipping BTF generation/d' -e "s|$dir/src/||g" >&2
}

install_modules() {
	local tree=$dir/lib/modules/$release stock=$kernel/lib/modules/$release
	local made depends

	# modules.order names the .ko on 6.1, later the .o, and later by a
	# relative path.
	cd "$dir/src" || exit
	mapfile -t made < <(sed 's/\.o$/.ko/' modules.order)
	mkdir -p "$tree"
	ln -sf -t "$tree" "$stock"/{kernel,modules.order} \
		"$stock"/modules.builtin{,.modinfo}
	rm -rf "$tree/extra"
	install -D -m 644 -t "$tree/extra" "${made[@]}"
	# Loading copies the whole file, and most of it is DWARF.
	llvm-strip -g "$tree"/extra/*.ko

	# depmod takes seconds, and its result seldom changes.
	depends=$(modinfo "$tree"/extra/*.ko | grep -E '^(filename|depends):')
	[[ -e $tree/depends && $(<"$tree/depends") == "$depends" ]] && return
	depmod -b "$dir" "$release"
	echo "$depends" >"$tree/depends"
}

mkdir -p "$dir"
lock "$dir/lock" "another build of the modules"
echo "  KBUILD  $release${2:+ with W=1 and sparse}" >&2
# Kbuild misses that a new kernel outdates the BTF of its modules.
[[ $kernel/release -nt $dir/src ]] && rm -rf "$dir/src"
link_sources
if [[ ${2-} ]]; then
	kbuild W=1 C=1 CF=-Wsparse-error 2>&1 | tee "$dir/log" >&2
	if [[ -s $dir/log ]]; then
		# modpost only warns, and would not repeat itself.
		rm -r "$dir/src"
		exit 1
	fi
else
	kbuild
	install_modules
fi
