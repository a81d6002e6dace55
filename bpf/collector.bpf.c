// SPDX-License-Identifier: GPL-2.0
/*
 * The BPF engine's collector. A timer runs it for as long as the map "timer" is
 * pinned, and the devlat command runs it to read current figures.
 */
#include "drm_minors.h"
#include "public_maps.h"

static bool devlat_publish(struct devlat_slot *slot);
#define devlat_unpublish(slot) devlat_public_delete(&(slot)->report.name)

#include <devlat/store/collect.h>

#define CLOCK_MONOTONIC 1

struct refresh_timer {
	struct bpf_timer timer;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, u32);
	__type(value, struct refresh_timer);
} timer SEC(".maps");

static __always_inline bool devlat_publish(struct devlat_slot *slot)
{
	struct devlat_scratch *new = devlat_scratch();

	if (!new)
		return false;
	new->name = slot->report.name;
	devlat_entry_fill(&new->entry, &slot->report);
	return devlat_public_update(new, slot->report.record.buckets);
}

DEVLAT_OUTLINE int devlat_recheck(void)
{
	u32 i;

	drm_minors_forget();
	for (i = 1; i <= devlat_slots(); i++)
		devlat_device_recheck(i);
	return 0;
}

DEVLAT_OUTLINE int devlat_run(u32 command)
{
	u64 idle = READ_ONCE(devlat_pinned.refreshes) & ~1ULL;
	int err;

	if (devlat_cmpxchg(&devlat_pinned.refreshes, idle, idle + 1) != idle)
		return -EBUSY;
	if (command == DEVLAT_RESET)
		devlat_reset();
	else if (command == DEVLAT_RECHECK)
		devlat_recheck();
	devlat_collect();
	err = devlat_store.unsettled ? -EAGAIN : 0;
	devlat_store_release(&devlat_pinned.refreshes, idle + 2);
	return err;
}

static int refresh(void *map, u32 *key, struct refresh_timer *value)
{
	devlat_run(DEVLAT_COLLECT);
	bpf_timer_start(&value->timer, DEVLAT_REFRESH_NS, 0);
	return 0;
}

static int start_timer(void)
{
	struct refresh_timer *value;
	u32 zero = 0;

	value = bpf_map_lookup_elem(&timer, &zero);
	if (!value)
		return -ENOENT;
	return bpf_timer_init(&value->timer, &timer, CLOCK_MONOTONIC) ?:
		       bpf_timer_set_callback(&value->timer, refresh) ?:
		       bpf_timer_start(&value->timer, DEVLAT_REFRESH_NS, 0);
}

SEC("syscall")
int command(const u32 *which)
{
	if (*which == DEVLAT_START_TIMER)
		return start_timer();
	return devlat_run(*which);
}

/* On PREEMPT_RT, which refuses a bpf_timer, these two take its place. */
SEC("?syscall")
int command_rt(const u32 *which)
{
	return devlat_run(*which);
}

SEC("?fentry/run_timer_softirq")
int ride_timers(void *ctx)
{
	u64 last_ns = READ_ONCE(devlat_store.now_ns);

	if (devlat_now() >= last_ns + DEVLAT_REFRESH_NS)
		devlat_run(DEVLAT_COLLECT);
	return 0;
}
