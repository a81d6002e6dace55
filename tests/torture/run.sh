#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tortures each engine in its own guest, for MINUTES each; 0 is one brief cycle.

. "$(dirname "$0")/../vm/lib.sh"

[[ ${MINUTES:=10} =~ ^(0|[1-9][0-9]*)$ ]] || die "MINUTES is a whole number"
[[ ${SEED-} =~ ^[0-9]*$ ]] || die "SEED is a whole number"
[[ ${DEVLAT_ENGINE-} =~ ^(kmod|bpf|)$ ]] || die "DEVLAT_ENGINE is kmod or bpf"

for engine in ${DEVLAT_ENGINE:-kmod bpf}; do
	DEVLAT_ENGINE=$engine TIMEOUT=${TIMEOUT:-$((MINUTES * 60 + 1200))} \
		"$top/tests/vm/run.sh" "torture $engine $((MINUTES * 60)) ${SEED-}"
done
