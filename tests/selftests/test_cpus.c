// SPDX-License-Identifier: GPL-2.0
/* More possible CPUs than online ones, and CPUs that come and go. */
#include "lib/harness.h"

#define ONLINE(cpu) "/sys/devices/system/cpu/cpu" #cpu "/online"

static const char *lacks(void)
{
	if (!exists(ONLINE(2)) ||
	    !strstr(read_file("/proc/cmdline"), "maxcpus=2"))
		return "it needs maxcpus=2 on a machine with more";
	return NULL;
}

static const struct rig rig = {
	.ops = "dma.map",
	.drivers = "ib_uverbs",
	.fixtures = "devlat_fx_vendor",
	.lacks = lacks,
};

static s64 kernel_memory(void)
{
	const char *info = read_file("/proc/meminfo");

	return KIB *
	       (number_of(info, "VmallocUsed:") + number_of(info, "Percpu:") +
		number_of(info, "SUnreclaim:"));
}

/* The promise is for 256 CPUs; boot with that many to hold it to the letter. */
static void expect_small(struct __test_metadata *_metadata, s64 before)
{
	for (int first = 0; first < 512; first += 32) {
		fx("uvm_ioctl %d 31", first);
		/* Memory for new series is made ready outside the probes. */
		run("devlat probes");
	}
	EXPECT_EQ(512, length(snapshot(), "series"));
	TH_LOG("%lld MiB", (kernel_memory() - before) / MIB);
	EXPECT_LE(kernel_memory() - before, 64 * MIB);
}

BARE_CASE(the_module_is_small)
{
	s64 before = kernel_memory();

	rig_load("devlat", "ops=gpu.ioctl");
	expect_small(_metadata, before);
}

BARE_CASE(the_bpf_engine_is_small)
{
	s64 before = kernel_memory();

	run("devlat start --ops gpu.ioctl");
	expect_small(_metadata, before);
}

CASE(totals_outlast_a_cpu)
{
	/* Contention sends samples to each CPU's own memory. */
	s64 calls = fx("map_storm 2 3000").out[STORM_CALLS];

	run_on_cpu(1);
	fx("map 64 10");
	run_on_cpu(0);
	rig_write(ONLINE(1), "0", "1");
	snapshot();
	EXPECT_TRUE(has("fx0", "dma.map", calls + 10, (calls + 10) * 64));

	fx("map 64 5");
	snapshot();
	EXPECT_EQ(calls + 15, count("fx0", "dma.map"));
}

CASE(a_cpu_that_comes_later)
{
	s64 calls;

	rig_write(ONLINE(2), "1", "0");
	calls = fx("map_storm 3 1000").out[STORM_CALLS];
	snapshot();
	EXPECT_TRUE(has("fx0", "dma.map", calls, calls * 64));
}

TEST_HARNESS_MAIN
