#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Process 1 on the host's root: finishes the set-up, runs the command or a
# shell, and logs the mark that run.sh looks for. Starting a program is slow
# under emulation, so builtins and the static busybox do what they can.

set -eu

export DEVLAT_OUT=/run/vm/out
top='' built='' serial='' modules='' cmd='' one_stream='' online=''
# shellcheck source=/dev/null
. $DEVLAT_OUT/settings

bb() {
	/run/vm/busybox "$@"
}

export HOME=/root LANG=C.UTF-8
export PATH=$built:/usr/sbin:/usr/bin:/sbin:/bin
export DEVLAT_MODULES=$modules/extra
export DEVLAT_RXE_ADDR=192.0.2.1 DEVLAT_NVME=/dev/nvme0n1

bb ash -es "$modules" <<'END'
mkdir -p /dev/pts /dev/shm /lib/modules /etc/modprobe.d
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
mount -t devpts devpts /dev/pts
mount -t tmpfs tmpfs /dev/shm
mount -t debugfs debugfs /sys/kernel/debug
mount -t tracefs tracefs /sys/kernel/tracing
mount -t configfs configfs /sys/kernel/config
[ -d /sys/kernel/security ] && mount -t securityfs none /sys/kernel/security
mount -t bpf bpf /sys/fs/bpf
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mkdir /sys/fs/cgroup/command

# Hide the host's own modules and their settings.
mount -t tmpfs tmpfs /etc/modprobe.d
mount -t tmpfs tmpfs /lib/modules
ln -s "$1" /lib/modules/

hostname devlat-vm
ip link set lo up
ip addr add "$DEVLAT_RXE_ADDR/24" dev dummy0
ip link set dummy0 up
END
rdma link add rxe0 type rxe netdev dummy0

# The disk is probed in the background. run.sh's time limit bounds the wait.
until [[ -b $DEVLAT_NVME ]]; do
	bb sleep 0.05
done

# QEMU before 10.0.4 can use freed memory if a second CPU runs while PCI devices
# are set up, so the kernel booted with one.
for ((cpu = 1; cpu < online; cpu++)); do
	echo 1 >/sys/devices/system/cpu/cpu$cpu/online
done

ulimit -l unlimited
cd "$top"
echo "devlat-vm: ready" >/dev/kmsg
status=0
if [[ $cmd ]]; then
	# Pipes, so that opening /dev/stdout again truncates nothing.
	exec 3> >(bb cat >>$DEVLAT_OUT/stdout)
	out=$!
	exec 4> >(bb cat >>$DEVLAT_OUT/stderr)
	err=$!
	[[ $one_stream ]] && exec 4>&3
	(
		echo 0 >/sys/fs/cgroup/command/cgroup.procs
		exec /run/vm/busybox setsid /bin/bash -c "$cmd"
	) </dev/null >&3 2>&4 3>&- 4>&- || status=$?
	exec 3>&- 4>&-
	# What the command left running would keep the pipes open.
	echo 1 >/sys/fs/cgroup/command/cgroup.kill
	wait $out $err
else
	setsid -wc bash --norc <>"/dev/${serial}1" >&0 2>&0 || true
fi

# kmemleak reports what two scans find unchanged, once it is 5 s old. If it has
# given up, the first write fails.
leaks=/sys/kernel/debug/kmemleak
if [[ -e $leaks && $(</proc/cmdline) != *kmemleak=off* ]]; then
	echo scan >$leaks
	bb sleep 5
	echo scan >$leaks
	while read -r line; do
		echo "$line" >/dev/kmsg
	done <$leaks
fi

echo "devlat-vm: exit status $status" >/dev/kmsg
bb poweroff -nf
