#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make test", once userspace is built: the unit tests, then the selftests in
# every guest that they need, then a brief torture on the last kernel.

. "$(dirname "$0")/results.sh"

# table NAME: its rows, without comments and blank lines.
table() {
	sed -E '/^\s*(#|$)/d' "tests/selftests/$1"
}

# boot LABEL CPUS ARGUMENTS PROGRAM...
boot() {
	local each setup=''

	(($# > 3)) || return 0
	each=$(sed -n 's/^timeout=//p' tests/selftests/settings)
	if [[ $kernel == debug ]]; then
		each=$((3 * each))
		setup="echo timeout=$each >build/selftests/devlat/settings;"
	fi
	KERNEL=$kernel CPUS=${2#-} APPEND="${APPEND-} ${3#-}" \
		TIMEOUT=${TIMEOUT:-$((each * ($# - 3) + 180))} \
		record "$kernel$foreign${pass-}$1" 1 tests/vm/run.sh \
		"$setup DEVLAT_ENGINE=${DEVLAT_ENGINE-} $(runner "${@:4}")"
}

run_boots() {
	local name list cpus args program some elsewhere=,

	while read -r name list cpus args; do
		elsewhere+=$list,
	done < <(table boots)
	some=()
	for program in "${programs[@]}"; do
		[[ $elsewhere == *,$program,* ]] || some+=("$program")
	done
	boot '' "${CPUS-}" - "${some[@]}"

	while read -r -u 3 name list cpus args; do
		some=()
		for program in "${programs[@]}"; do
			[[ ,$list, == *,$program,* ]] && some+=("$program")
		done
		boot "-$name" "$cpus" "$args" "${some[@]}"
	done 3< <(table boots)
}

# Only the module's boots have kmemleak; see tests/vm/run.sh.
run_debug_boots() {
	local program all=("${programs[@]}") programs=()

	for program in "${all[@]}"; do
		grep -qE '^(BPF_)?CASE\(' "tests/selftests/$program.c" &&
			programs+=("$program")
	done
	[[ ${DEVLAT_ENGINE-} == kmod ]] || pass=-bpf DEVLAT_ENGINE=bpf run_boots
	programs=("${all[@]}")
	[[ ${DEVLAT_ENGINE-} == bpf ]] || DEVLAT_ENGINE=kmod run_boots
}

# The guest has all that the tests need, so a skip hides a fault.
fail_unexpected_skips() {
	local verdict what

	while read -r verdict what; do
		if [[ $verdict == skip ]] && ! grep -qEf <(table skips) <<<"$what"; then
			echo "fail $what (unexpected skip)"
		else
			echo "$verdict $what"
		fi
	done <"$results" >"$results.new"
	mv "$results.new" "$results"
}

select_programs
[[ $foreign ]] && : "${KERNEL:=6.1}"
read -ra kernels <<<"${KERNEL:-6.1 6.12}"
for kernel in "${kernels[@]}"; do
	tests/vm/modules.sh "$kernel"
done

[[ ${TESTS-} ]] || prometheus=$(tests/vm/fetch.sh prometheus)
[[ ${TESTS-} ]] || DEVLAT_PROMETHEUS=$prometheus record unit 0 \
	env -u MAKEFLAGS make -s -j "$(nproc)" WERROR=1 test-unit
[[ ${TESTS-} ]] || record files 0 tests/install/files.sh
[[ ${TESTS-} ]] || record signatures 0 env -u MAKEFLAGS make -s test-signatures
for kernel in "${kernels[@]}"; do
	if [[ $kernel == debug ]]; then
		run_debug_boots
	else
		run_boots
	fi
done
[[ ${TESTS-} ]] || KERNEL=$kernel MINUTES=0 record torture 0 tests/torture/run.sh
fail_unexpected_skips
summarize
