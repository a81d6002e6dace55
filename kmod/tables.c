// SPDX-License-Identifier: GPL-2.0
/* The tables that people read with cat. */
#include <linux/cgroup.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include <devlat/ops/ops.h>
#include <devlat/text.h>

#include "debugfs.h"
#include "probes.h"
#include "store.h"

#define PARAMETERS "/sys/module/devlat/parameters"

struct widths {
	int device, op, detail;
};

#define WIDTHS_OF_HEADING                                        \
	{                                                        \
		sizeof("DEVICE"), sizeof("OP"), sizeof("DETAIL") \
	}

static void widen(struct widths *widths, const struct devlat_name *name)
{
	widths->device = max_t(int, widths->device, strlen(name->device) + 1);
	widths->op = max_t(int, widths->op, strlen(name->op) + 1);
	widths->detail = max_t(int, widths->detail, strlen(name->detail) + 1);
}

static void put_name(struct seq_file *out, const struct widths *widths,
		     const char *device, const char *op, const char *detail)
{
	devlat_put_text(out, device, widths->device);
	seq_putc(out, ' ');
	devlat_put_text(out, op, widths->op);
	seq_putc(out, ' ');
	devlat_put_text(out, detail, widths->detail);
	seq_putc(out, ' ');
}

static void put_ns(struct seq_file *out, u64 ns, bool withheld)
{
	seq_printf(out, " %7s", withheld ? "-" : devlat_text_ns(ns).str);
}

static void put_bytes(struct seq_file *out, u64 bytes)
{
	seq_printf(out, " %8s", bytes ? devlat_text_bytes(bytes).str : "-");
}

static const char *card_of(const struct devlat_report *report)
{
	return report->parent[0] ? report->parent : report->name.device;
}

static int compare_reports(const void *left, const void *right)
{
	const struct devlat_report *a = *(const struct devlat_report **)left;
	const struct devlat_report *b = *(const struct devlat_report **)right;

	return strcmp(card_of(a), card_of(b))		      ?:
		       strcmp(a->name.device, b->name.device) ?:
		       strcmp(a->name.op, b->name.op)	      ?:
		       strcmp(a->name.detail, b->name.detail) ?:
		       strcmp(b->name.result, a->name.result);
}

static void put_series(struct seq_file *out, const struct widths *widths,
		       const struct devlat_report *report)
{
	const struct devlat_name *name = &report->name;
	struct devlat_entry entry;

	devlat_store_entry(&entry, report);
	put_name(out, widths, name->device, name->op, name->detail);
	seq_printf(out, "%-6s %8llu", name->result, entry.count);
	put_bytes(out, entry.bytes);
	put_ns(out, entry.p50_ns, entry.flags & DEVLAT_NO_PERCENTILES);
	put_ns(out, entry.p99_ns, entry.flags & DEVLAT_NO_PERCENTILES);
	put_ns(out, entry.max_ns, entry.flags & DEVLAT_NO_EXTREMES);
	put_ns(out, entry.mean_ns, entry.flags & DEVLAT_NO_MEAN);
	put_ns(out, entry.avg_ns, entry.flags & DEVLAT_NO_ADAPTIVE);
	seq_puts(out, report->removed ? " removed\n" : "\n");
}

static u64 total_missed(const struct devlat_probe *probe)
{
	u64 total = 0;
	int i;

	for (i = 0; i < DEVLAT_MISSES; i++)
		total += probe->missed[i];
	return total;
}

static void put_footer(struct seq_file *out)
{
	u64 missed = 0, no_series = 0;
	struct devlat_probe probe;
	u32 op, off = 0;

	for (op = 0; op < DEVLAT_OPS; op++) {
		if (!devlat_probes_describe(&probe, op))
			continue;
		missed += total_missed(&probe);
		no_series += probe.missed[DEVLAT_MISS_NO_SERIES];
		off += probe.state == DEVLAT_OFF;
	}
	if (missed || off)
		seq_putc(out, '\n');
	if (missed)
		seq_printf(out,
			   "%llu calls were missed; see the file probes.\n",
			   missed);
	if (no_series && READ_ONCE(devlat_store.live_series) >=
				 devlat_store.status.series_limit)
		seq_printf(
			out,
			"All %llu series are in use; load devlat with a higher max_series.\n",
			devlat_store.status.series_limit);
	if (off)
		seq_printf(
			out,
			"%u ops are off; turn them on with: echo all > " PARAMETERS
			"/ops\n",
			off);
}

int devlat_summary_show(struct seq_file *out, void *unused)
{
	struct widths widths = WIDTHS_OF_HEADING;
	const struct devlat_report **reports;
	u32 at, count = 0;

	reports = kvcalloc(devlat_slots(), sizeof(*reports), GFP_KERNEL);
	if (!reports)
		return -ENOMEM;
	mutex_lock(&devlat_store_lock);
	for (at = 1; at <= devlat_slots(); at++) {
		const struct devlat_slot *slot = devlat_store_series(at);

		if (slot) {
			reports[count++] = &slot->report;
			widen(&widths, &slot->report.name);
		}
	}
	sort(reports, count, sizeof(*reports), compare_reports, NULL);

	put_name(out, &widths, "DEVICE", "OP", "DETAIL");
	seq_printf(out, "%-6s %8s %8s %7s %7s %7s %7s %7s\n", "RESULT", "COUNT",
		   "BYTES", "P50", "P99", "MAX", "MEAN", "RECENT");
	for (at = 0; at < count && !seq_has_overflowed(out); at++)
		put_series(out, &widths, reports[at]);
	mutex_unlock(&devlat_store_lock);
	kvfree(reports);

	put_footer(out);
	return 0;
}

int devlat_probes_show(struct seq_file *out, void *unused)
{
	struct devlat_probe probe;
	u32 op;
	int i;

	seq_printf(out, "%-22s %-6s %-11s %8s  %s\n", "OP", "CLASS", "STATE",
		   "MISSED", "REASON");
	for (op = 0; op < DEVLAT_OPS; op++) {
		if (!devlat_probes_describe(&probe, op))
			continue;
		seq_printf(out, "%-22s %-6s %-11s %8llu  %s", probe.op,
			   devlat_class_names[probe.class],
			   devlat_state_names[probe.state],
			   total_missed(&probe), probe.reason);
		for (i = 0; i < DEVLAT_MISSES; i++) {
			if (probe.missed[i])
				seq_printf(out, " [%s %llu]",
					   devlat_miss_names[i],
					   probe.missed[i]);
		}
		seq_putc(out, '\n');
	}
	return 0;
}

static void put_cgroup(struct seq_file *out, u64 id, char path[PATH_MAX])
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = id ? cgroup_get_from_id(id) : NULL;

	if (!IS_ERR_OR_NULL(cgroup)) {
		cgroup_path(cgroup, path, PATH_MAX);
		cgroup_put(cgroup);
		devlat_put_text(out, path, 0);
		return;
	}
#endif
	if (id)
		seq_printf(out, "id:%llu", id);
	else
		seq_putc(out, '-');
}

static void put_call(struct seq_file *out, const struct widths *widths,
		     const struct devlat_open_call *call, char path[PATH_MAX])
{
	const struct devlat_name *name = &call->name;

	seq_printf(
		out, "%7s  ",
		devlat_text_ns(ktime_get_mono_fast_ns() - call->start_ns).str);
	put_name(out, widths, name->device, name->op, name->detail);
	put_bytes(out, call->bytes);
	if (call->owner.pid)
		seq_printf(out, " %7u ", call->owner.pid);
	else
		seq_printf(out, " %7s ", "-");
	devlat_put_text(out, call->owner.comm, sizeof(call->owner.comm));
	seq_putc(out, ' ');
	put_cgroup(out, call->owner.cgroup, path);
	seq_putc(out, '\n');
}

static int compare_calls(const void *left, const void *right)
{
	const struct devlat_open_call *a = left, *b = right;

	return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

int devlat_inflight_show(struct seq_file *out, void *unused)
{
	const struct devlat_status *status = &devlat_store.status;
	struct widths widths = WIDTHS_OF_HEADING;
	struct {
		struct devlat_open_call calls[DEVLAT_FRAMES];
		char path[PATH_MAX];
	} *room = kvmalloc(sizeof(*room), GFP_KERNEL);
	u32 at, count = 0;

	if (!room)
		return -ENOMEM;
	mutex_lock(&devlat_store_lock);
	for (at = 0; at < DEVLAT_FRAMES; at++) {
		if (devlat_open_call_at(&room->calls[count], at))
			widen(&widths, &room->calls[count++].name);
	}
	mutex_unlock(&devlat_store_lock);
	sort(room->calls, count, sizeof(room->calls[0]), compare_calls, NULL);

	seq_printf(out, "%7s  ", "AGE");
	put_name(out, &widths, "DEVICE", "OP", "DETAIL");
	seq_printf(out, " %8s %7s %-16s %s\n", "BYTES", "PID", "COMM",
		   "CGROUP");
	for (at = 0; at < count && !seq_has_overflowed(out); at++)
		put_call(out, &widths, &room->calls[at], room->path);
	kvfree(room);

	seq_printf(
		out,
		"\nLooking since %s ago; earlier calls are invisible.\nReclaimed:",
		devlat_text_ns(ktime_get_mono_fast_ns() - status->since_ns).str);
	for (at = 0; at < DEVLAT_RECLAIMS; at++)
		seq_printf(out, " %s %llu", devlat_reclaim_names[at],
			   status->reclaimed[at]);
	seq_putc(out, '\n');
	return 0;
}
