// SPDX-License-Identifier: GPL-2.0
/* Entry and return are paired whatever nests, sleeps, migrates or interrupts. */
#include <math.h>

#include <devlat/store/layout.h>

#include "lib/harness.h"

#define PREEMPT "/sys/kernel/debug/sched/preempt"

static const char *lacks(void)
{
	return sysconf(_SC_NPROCESSORS_ONLN) < 2 ? "it needs two CPUs" : NULL;
}

/* dma.map is the way to fentry where the fixture has no BTF. */
static const struct rig rig = {
	.ops = "dma.map",
	.options =
		"--func fx_planned --func fx_spin --func fx_nested --func fx_migrating --func fx_many_args --func fx_nowhere --weight 40 --padding 7",
	.lacks = lacks,
};

CASE(any_function_by_name)
{
	struct reply reply;

	fx("plan %lld -5", 2 * MS);
	ASSERT_EQ(-5, fx("planned 3").out[0]);
	reply = fx("many_args");
	EXPECT_EQ(250, reply.out[0]);

	snapshot();
	EXPECT_TRUE(has("-", "func.fx_planned", 3, 0));
	EXPECT_TRUE(has("-", "func.fx_many_args", 1, 0));
	EXPECT_TRUE(took("-", "func.fx_many_args", 2 * MS, reply.ns));
	EXPECT_TRUE(state_is("func.fx_planned", "attached"));
	EXPECT_STRNE("attached", str(probe("func.fx_nowhere"), "state"));
	EXPECT_STRNE("", str(probe("func.fx_nowhere"), "reason"));
	if (engine == BPF && !exists("/sys/kernel/btf/devlat_fx"))
		EXPECT_TRUE(contains(str(probe("func.fx_planned"), "reason"),
				     "kprobe"));
}

CASE(a_call_of_itself)
{
	struct reply reply = fx("nested %lld %lld", 10 * MS, MS);
	struct json_object *nested;

	snapshot();
	nested = series("-", "func.fx_nested");
	EXPECT_EQ(2, num(nested, "count"));
	EXPECT_GE(num(nested, "min_ns"), MS);
	EXPECT_LE(num(nested, "min_ns"), reply.out[0]);
	EXPECT_GE(num(nested, "max_ns"), 10 * MS + reply.out[0]);
	EXPECT_LE(num(nested, "max_ns"), reply.ns);
}

CASE(a_call_that_changes_cpu)
{
	struct reply reply;

	run_on_cpu(0);
	fx("plan %lld", 5 * MS);
	reply = fx("migrating 1");
	ASSERT_NE(reply.out[0], reply.out[1]);
	snapshot();
	EXPECT_TRUE(has("-", "func.fx_migrating", 1, 0));
	EXPECT_TRUE(took("-", "func.fx_migrating", 5 * MS, reply.ns));
}

CASE(idle_cpus_in_interrupts_together)
{
	struct reply storm = fx("spin_storm 0 0 %lld 100 %lld", MS, 200 * US);
	struct json_object *slowest;

	ASSERT_GE(storm.out[STORM_IDLE_CALLS], 2);
	snapshot();
	EXPECT_TRUE(has("-", "func.fx_spin", storm.out[STORM_CALLS], 0));
	EXPECT_TRUE(took("-", "func.fx_spin", 200 * US,
			 storm.out[STORM_LONGEST_NS]));

	/* An interrupt is not the doing of the task that it interrupts. */
	slowest = item(series("-", "func.fx_spin"), "slowest", 0);
	EXPECT_NULL(member(slowest, "pid"));
}

CASE(two_hundred_sleepers)
{
	struct background *sleepers;
	struct reply storm;

	fx("plan 0 0 1");
	sleepers = fx_begin("sleepers", NULL, "planned_storm 200 1");
	fx_await_held(200);
	snapshot();
	EXPECT_EQ(200, inflight_count("func.fx_planned"));
	sleep_ns(10 * MS);
	fx("release");
	storm = fx_end(sleepers);

	snapshot();
	EXPECT_TRUE(has("-", "func.fx_planned", 200, 0));
	EXPECT_TRUE(took("-", "func.fx_planned", 10 * MS,
			 storm.out[STORM_LONGEST_NS]));
	EXPECT_EQ(0, inflight_count("func.fx_planned"));
}

/* Four threads and a timer interrupt on every CPU. Returns the misses. */
static s64 weather(struct __test_metadata *_metadata, const char *command,
		   const char *device, const char *op, s64 least_ns)
{
	struct reply storm = fx("%s 4 4000 %lld 200 %lld", command, 300 * US,
				least_ns);

	snapshot();
	EXPECT_TRUE(adds_up(op, storm.out[STORM_CALLS], count(device, op),
			    missed(op)));
	EXPECT_GT(count(device, op), missed(op));
	EXPECT_TRUE(took(device, op, least_ns, storm.out[STORM_LONGEST_NS]));
	EXPECT_EQ(0, inflight_count(op));
	return missed(op);
}

static bool set_preemption(const char *mode)
{
	char *modes = exists(PREEMPT) ? read_file(PREEMPT) : "";
	char *old = strstr(modes, mode) ? strchr(modes, '(') : NULL;

	if (old)
		rig_write(PREEMPT, mode, strtok(old, "()"));
	return old;
}

CASE(threads_and_interrupts)
{
	s64 lost;

	if (!set_preemption("voluntary"))
		SKIP(return, "voluntary preemption cannot be chosen");
	weather(_metadata, "spin_storm", "-", "func.fx_spin", 5 * US);
	lost = weather(_metadata, "map_storm", "fx0", "dma.map", 0);
	EXPECT_EQ(64 * count("fx0", "dma.map"),
		  num(series("fx0", "dma.map"), "bytes"));
	if (engine == BPF)
		EXPECT_EQ(0, lost);
}

CASE(threads_and_interrupts_under_full_preemption)
{
	set_preemption("full");
	weather(_metadata, "spin_storm", "-", "func.fx_spin", 5 * US);
	weather(_metadata, "map_storm", "fx0", "dma.map", 0);
}

/* The list of the slowest gives all four samples, and sizes give their order. */
CASE(one_average_across_cpus)
{
	static const double weights[] = { 1, 0.5, 0.4, 0.4 };
	double ns[4] = {}, avg = 0, dev = 0;
	struct json_object *map;

	for (int i = 0; i < 4; i++) {
		run_on_cpu(i % 2);
		fx("map %d 1", i + 1);
	}
	snapshot();
	map = series("fx0", "dma.map");
	for (int i = 0; i < 4; i++) {
		struct json_object *sample = item(map, "slowest", i);

		ns[(num(sample, "bytes") - 1) & 3] = num(sample, "ns");
	}
	for (int i = 0; i < 4; i++) {
		avg += weights[i] * (ns[i] - avg);
		dev += weights[i] * (fabs(ns[i] - avg) - dev);
	}
	EXPECT_EQ((s64)ns[3], num(map, "last_ns"));
	EXPECT_LE(llabs(num(map, "avg_ns") - llround(avg)), 1);
	EXPECT_LE(llabs(num(map, "dev_ns") - llround(dev)), 1);
	EXPECT_LE(llabs(num(map, "padded_ns") - llround(avg + 7 * dev)), 1);
}

static s64 buckets_total(struct json_object *one)
{
	s64 total = 0;

	for (int i = 0; i < length(one, "buckets"); i++)
		total += json_object_get_int64(
			json_object_array_get_idx(item(one, "buckets", i), 1));
	return total;
}

CASE(snapshots_among_writers_are_whole)
{
	bool voluntary = set_preemption("voluntary");
	struct background *writers = fx_begin("writers", NULL,
					      "map_storm 4 -1");
	s64 before = 0, calls;

	fx_await_held(1);
	AWAIT(snapshot() && count("fx0", "dma.map"));
	for (int i = 0; i < 3; i++) {
		struct json_object *map = series("fx0", "dma.map");

		EXPECT_GE(num(map, "count"), before);
		before = num(map, "count");
		EXPECT_EQ(before * 64, num(map, "bytes"));
		EXPECT_EQ(before, buckets_total(map));
		snapshot();
	}
	fx("release");
	calls = fx_end(writers).out[STORM_CALLS];
	snapshot();
	/* A kernel that preempts skips some of BPF's programs. */
	if (engine == BPF && !voluntary)
		calls -= missed("dma.map");
	EXPECT_TRUE(has("fx0", "dma.map", calls, calls * 64));
}

/* Adds samples of the minimum to a series that nobody is writing to. */
static void forge_count(const char *op, u64 calls)
{
	struct devlat_slot *slots;
	struct devlat_record *record;
	int at = DEVLAT_DEFAULT_SERIES + DEVLAT_HEADROOM;

	slots = rig_map("slots", (at + 1) * sizeof(*slots));
	while (at && strcmp(slots[at].report.name.op, op))
		at--;
	MUST(at);
	record = &slots[at].report.record;
	record->buckets[devlat_bucket(record->sums.min_ns)] +=
		calls - record->sums.count;
	record->sums.count = calls;
}

/* So many calls would take hours. The module runs the same code. */
BPF_CASE(a_count_past_32_bits)
{
	const s64 start = (1LL << 32) - 2;
	s64 avg;

	fx("planned 100");
	snapshot();
	avg = num(series("-", "func.fx_planned"), "avg_ns");
	forge_count("func.fx_planned", start);

	/* A second warm-up would weigh these far above 40%. */
	fx("plan %lld", MS);
	for (int i = 1; i <= 4; i++) {
		struct json_object *one;

		fx("planned 1");
		snapshot();
		one = series("-", "func.fx_planned");
		EXPECT_EQ(start + i, num(one, "count"));
		EXPECT_EQ(start + i, buckets_total(one));
		avg = llround(0.6 * avg + 0.4 * num(one, "last_ns"));
		EXPECT_LE(llabs(num(one, "avg_ns") - avg), 2);
		avg = num(one, "avg_ns");
	}
}

TEST_HARNESS_MAIN
