// SPDX-License-Identifier: GPL-2.0
/*
 * A bpf_timer runs the collector. PREEMPT_RT has none, since its helpers take
 * sleeping locks there, so the collector joins the kernel's own timers instead,
 * which run in a thread.
 */
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <bpf/bpf.h>

#include "fail.h"
#include "pins.h"
#include "refresh.h"

#define PROGRAM(name) bpf_object__find_program_by_name(collector, name)

static bool realtime(void)
{
	struct utsname kernel;

	return !uname(&kernel) && strstr(kernel.version, "PREEMPT_RT");
}

void refresh_prepare(struct bpf_object *collector)
{
	if (!realtime())
		return;
	bpf_program__set_autoload(PROGRAM("command"), false);
	bpf_program__set_autoload(PROGRAM("command_rt"), true);
	bpf_program__set_autoload(PROGRAM("ride_timers"), true);
}

int refresh_command_fd(struct bpf_object *collector)
{
	return bpf_program__fd(PROGRAM(realtime() ? "command_rt" : "command"));
}

int refresh_start(struct bpf_object *collector, const struct store *store)
{
	int link, err = 0;

	if (!realtime())
		return store_command(store, DEVLAT_START_TIMER);
	link = bpf_raw_tracepoint_open(NULL,
				       bpf_program__fd(PROGRAM("ride_timers")));
	if (link < 0)
		return fail(
			"on PREEMPT_RT the BPF engine needs fentry (%m); use the module");
	if (pin_add(link, PIN_LINK "refresh"))
		err = fail("cannot pin the BPF collector: %m");
	close(link);
	return err;
}
