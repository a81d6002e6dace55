// SPDX-License-Identifier: GPL-2.0
/*
 * A bpf_timer runs the collector. PREEMPT_RT has none, since its helpers take
 * sleeping locks there, so the collector joins the kernel's own timers instead.
 */
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <bpf/bpf.h>

#include "fail.h"
#include "pins.h"
#include "refresh.h"

static struct bpf_program *rider_of(struct bpf_object *collector)
{
	return bpf_object__find_program_by_name(collector, "ride_timers");
}

int refresh_prepare(struct bpf_object *collector)
{
	struct bpf_map *constant =
		bpf_object__find_map_by_name(collector, ".rodata.realtime");
	struct utsname kernel;
	bool realtime = !uname(&kernel) && strstr(kernel.version, "PREEMPT_RT");

	bpf_program__set_autoload(rider_of(collector), realtime);
	if (bpf_map__set_initial_value(constant, &realtime, sizeof(realtime)))
		return fail("cannot set up the BPF collector: %m");
	return 0;
}

int refresh_start(struct bpf_object *collector, const struct store *store)
{
	struct bpf_program *rider = rider_of(collector);
	int link, err = 0;

	if (!bpf_program__autoload(rider))
		return store_command(store, DEVLAT_START_TIMER);
	link = bpf_raw_tracepoint_open(NULL, bpf_program__fd(rider));
	if (link < 0)
		return fail(
			"on PREEMPT_RT the BPF engine needs fentry (%m); use the module");
	if (pin_add(link, PIN_LINK "refresh"))
		err = fail("cannot pin the BPF collector: %m");
	close(link);
	return err;
}
