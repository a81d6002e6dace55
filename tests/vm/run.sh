#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: [SETTING=VALUE...] run.sh ['COMMAND']
# Boots the test guest with whatever was last built, and runs a bash command
# line or a shell in the checkout. Exits with the command's status, or with 125
# if the guest itself failed. docs/testing.md describes the settings.

. "$(dirname "$0")/lib.sh"

cmd=$*
KERNEL=${KERNEL:-6.1}$foreign
vm=$top/tests/vm

check_settings() {
	[[ ${ICOUNT:=0} == [01] ]] || die "ICOUNT is 0 or 1"
	[[ ${EMULATE:=0} == [01] ]] || die "EMULATE is 0 or 1"
	[[ ${CPUS:=$((ICOUNT ? 1 : 2))} =~ ^[1-9][0-9]*$ ]] ||
		die "CPUS is a number, from 1"
	[[ $cmd ]] && : "${TIMEOUT:=600}"
	[[ ${TIMEOUT:=0} =~ ^[0-9]+$ ]] || die "TIMEOUT is a number of seconds"
	[[ $cmd || -t 0 ]] ||
		die "a shell needs a terminal; give a command with CMD='...'"
}

choose_machine() {
	local emulated=max

	if [[ $foreign ]]; then
		# Graviton 2's core. "max" adds features that are slow to emulate.
		emulated=neoverse-n1 EMULATE=1 serial=ttyAMA
		machine=("$("$vm/fetch.sh" qemu-arm64)/usr/bin/qemu-system-aarch64"
			-M 'virt,gic-version=3,iommu=smmuv3')
		programs=$("$vm/fetch.sh" root-arm64)
	else
		serial=ttyS
		# Five-level paging and "rep movsb" are slow to emulate. Counts of
		# instructions keep them, to be those of a server.
		((ICOUNT)) || emulated+=,-la57,-erms,-fsrm
		machine=("$qemu/usr/bin/qemu-system-x86_64" -L /usr/share/seabios
			-M 'q35,kernel-irqchip=split,sata=off,smbus=off,i8042=off'
			-device intel-iommu)
	fi

	if ((ICOUNT)); then
		accel=(-accel tcg -cpu "$emulated" -icount 'shift=0,sleep=off')
	elif ((!EMULATE)) && [[ -w /dev/kvm ]] &&
		grep -qwE 'vmx|svm' /proc/cpuinfo; then
		# Without those flags /dev/kvm may open and yet boot nothing.
		accel=(-accel kvm -cpu host)
	else
		accel=(-accel 'tcg,thread=multi' -cpu "$emulated")
	fi
}

# The guest sees this directory, writable, as $DEVLAT_OUT.
prepare_run() {
	local modules one_stream='' online=$CPUS

	modules=$top/build/guest/$KERNEL/lib/modules/$(<"$kernel/release")
	[[ -d $modules ]] || modules=$kernel/lib/modules/${modules##*/}
	# Where both streams go to one place, keep their order.
	[[ /dev/stdout -ef /dev/stderr ]] && one_stream=1
	[[ ${APPEND-} =~ maxcpus=([0-9]+) ]] && ((BASH_REMATCH[1] < CPUS)) &&
		online=${BASH_REMATCH[1]}

	mkdir -p "$top/build/vm"
	run=$(mktemp -d "$top/build/vm/$(date +%m%d-%H%M%S)-XXX")
	ln -sfn "${run##*/}" "$top/build/vm/last"
	cd "$run" || exit
	trap clean_up EXIT
	declare -p top built serial modules cmd one_stream online >settings
	cp "$vm/guest.sh" .
	touch kernel.log stdout stderr
	truncate -s 256M nvme.img
	"$vm/initramfs.sh" "$kernel" >initramfs
}

# shellcheck disable=SC2317 # called by the trap
clean_up() {
	[[ ${pid-} ]] && kill "$pid"
	rm -f nvme.img initramfs
}

boot() {
	local share=local,security_model=none,multidevs=remap
	# A frame-buffer console would add GPU work that no test asked for. With
	# SGLs, NVMe maps no scatterlist for a buffer that happens to be in one piece.
	local args=("console=${serial}0" ignore_loglevel printk.devkmsg=on
		panic=-1 oops=panic tsc=reliable no_timer_check mitigations=off
		cryptomgr.notests intel_iommu=on iommu.strict=1
		sysctl.kernel.panic_on_rcu_stall=1
		drm_kms_helper.fbdev_emulation=0 nvme.sgl_threshold=0)

	# Quicker, and it hides no read of uninitialised memory.
	((ICOUNT)) || args+=(init_on_alloc=0)
	# kmemleak slows the verifier most of all, and cannot see a leak of the BPF
	# engine's, whose objects the kernel lists.
	[[ $KERNEL == debug && ${DEVLAT_ENGINE-} == bpf ]] && args+=(kmemleak=off)

	QEMU_MODULE_DIR=$qemu/usr/lib/x86_64-linux-gnu/qemu \
		exec timeout --foreground -k 5 "$TIMEOUT" \
		"${machine[@]}" -L "$qemu/usr/share/qemu" \
		-nodefaults -no-user-config -display none -no-reboot \
		"${accel[@]}" ${PLUGIN:+-plugin "$PLUGIN"} \
		-smp "$CPUS" -m "${MEMORY:-2G}" \
		-kernel "$kernel/vmlinux" -initrd initramfs \
		-append "${args[*]} ${APPEND-} maxcpus=1" \
		-drive if=none,id=disk,format=raw,cache=unsafe,file=nvme.img \
		-device nvme,addr=1,drive=disk,serial=devlat \
		-device virtio-gpu-pci,addr=2 \
		-device edu,addr=3,dma_mask=0xffffffff \
		-virtfs "$share,mount_tag=root,path=/,readonly=on" \
		-virtfs "$share,mount_tag=out,path=." \
		${foreign:+-virtfs "$share,mount_tag=programs,path=$programs,readonly=on"} \
		-serial file:kernel.log "$@"
}

# fail REASON [LINE]: show the kernel's log around LINE, or else its end.
fail() {
	if [[ ${2-} ]]; then
		sed -n "$(($2 > 5 ? $2 - 5 : 1)),+70p" kernel.log
	else
		tail -n 30 kernel.log
	fi >&2
	say "$1; the kernel's log is $run/kernel.log"
	exit 125
}

# The kernel's log, line for line. A vmalloc() that test_faults made fail, in
# itself or in the collector's worker, dumps its stack, which is no report.
unprovoked() {
	local task='(test_faults|kworker.u[0-9:]+)'

	sed -E "/] $task: vmalloc error:/,/Call Trace:/s/Call Trace://" kernel.log
}

# judge QEMU_STATUS
judge() {
	local line status

	line=$(grep -anE -m1 -f "$vm/splats" <(unprovoked) | cut -d: -f1) &&
		fail "the guest's kernel reported a problem" "$line"
	(($1 == 124)) && fail "the guest ran out of time (TIMEOUT=$TIMEOUT)"
	(($1)) && fail "QEMU failed with status $1"
	status=$(sed -n 's/.*] devlat-vm: exit status \([0-9]*\).*/\1/p' kernel.log)
	[[ $status ]] || fail "the guest stopped before the command ended"
	if ((status)); then
		sed -e '1,/devlat-vm: ready/d' -e '/devlat-vm: exit/,$d' \
			-e '/dummy0 speed is unknown/d' kernel.log | tail -n 20 >&2
		say "the command failed with status $status;" \
			"the kernel's log is $run/kernel.log"
	fi
	exit "$status"
}

check_settings
"$vm/packages.sh" guest
kernel=$("$vm/fetch.sh" "kernel-$KERNEL")
qemu=$("$vm/fetch.sh" qemu)
choose_machine
# Guests that share the cores would run into each other's time limits.
lock /tmp/devlat-vm.lock "another guest to finish"
prepare_run

status=0
if [[ $cmd ]]; then
	boot </dev/null >&2 &
	pid=$!
	tail -c +1 -f -s 0.05 --pid=$pid stdout &
	tail -c +1 -f -s 0.05 --pid=$pid stderr >&2 &
	wait $pid || status=$?
	pid=''
	wait
else
	say "booting Linux $KERNEL; 'exit' leaves the guest, Ctrl-A x kills it"
	(boot -serial mon:stdio) || status=$?
fi
judge $status
