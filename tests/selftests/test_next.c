// SPDX-License-Identifier: GPL-2.0
/* The names that newer kernels use, and the table of jobs in flight. */
#include <sys/ioctl.h>

#include "lib/harness.h"

#define TABLE_PLACES 8192

enum {
	QUEUE = 1,
	RUN = 2,
	DONE = 4
};

static const struct rig rig = {
	.ops = "dma.map,dma.unmap,dma.*_resource,dma.iova,gpu.job_*,gpu.ioctl,gpu.uvm_fault,rdma.create_cq",
	.drivers = "gpu_sched ib_core", /* for the BTF of their structs */
	.fixtures = "devlat_fx_next",
	.conflicts = "mlx5_ib efa bnxt_re nvidia",
};

CASE(dma_map_phys_counts_once)
{
	fx("map_phys 1000 0");
	fx("map_phys 2000 1");
	fx("plan 0 1");
	fx("map_phys 3000 0");
	snapshot();
	EXPECT_TRUE(has("fx0", "dma.map", 1, 1000));
	EXPECT_TRUE(has("fx0", "dma.unmap", 1, 1000));
	EXPECT_TRUE(has("fx0", "dma.map_resource", 1, 2000));
	EXPECT_TRUE(has("fx0", "dma.unmap_resource", 1, 2000));
	EXPECT_TRUE(has("fx0", "dma.map.error", 1, 3000));
}

CASE(iova_steps)
{
	fx("iova");
	fx("plan 0 %d", -EIO);
	fx("iova");
	snapshot();
	EXPECT_TRUE(has("fx0", "dma.iova:alloc", 2, 200));
	EXPECT_TRUE(has("fx0", "dma.iova:link", 1, 200));
	EXPECT_TRUE(has("fx0", "dma.iova:link.error", 1, 200));
	EXPECT_TRUE(has("fx0", "dma.iova:sync", 2, 600));
	EXPECT_TRUE(has("fx0", "dma.iova:unlink", 2, 800));
	EXPECT_TRUE(has("fx0", "dma.iova:destroy", 2, 1000));
}

CASE(user_cqs_count_once)
{
	fx("user_cqs");
	fx("plan 0 %d", -ENOSPC);
	fx("user_cqs");
	snapshot();
	EXPECT_TRUE(has("fx0", "rdma.create_cq", 3, 0));
	EXPECT_TRUE(has("fx0", "rdma.create_cq.error", 3, 0));
}

CASE(newer_nvidia)
{
	fx("nv_new 2 %u", _IO('F', 0x2a));
	snapshot();
	EXPECT_TRUE(has("nvidia2", "gpu.ioctl:RM_CONTROL", 1, 0));
	EXPECT_TRUE(has("-", "gpu.uvm_fault:gpu", 1, 0));
}

/* Takes job 0 through ring1, and returns how long that took in all. */
static s64 run_slow_job(void)
{
	s64 ns = now_ns();

	fx("jobs 0 1 1 %d", QUEUE);
	sleep_ns(10 * MS);
	fx("jobs 0 1 1 %d", RUN);
	sleep_ns(20 * MS);
	fx("jobs 0 1 1 %d", DONE);
	return now_ns() - ns;
}

static bool slow_job_is_right(s64 ns)
{
	return has("fx0", "gpu.job_queue:ring1", 1, 0) &&
	       has("fx0", "gpu.job_run:ring1", 1, 0) &&
	       took("fx0", "gpu.job_queue:ring1", 10 * MS, ns - 20 * MS) &&
	       took("fx0", "gpu.job_run:ring1", 20 * MS, ns - 10 * MS);
}

CASE(an_end_without_a_start_gives_no_sample)
{
	s64 ns = run_slow_job();

	fx("jobs 0 2 1 %d", DONE);
	EXPECT_EQ(0, length(snapshot(), "inflight"));
	EXPECT_TRUE(slow_job_is_right(ns));
}

CASE(a_reused_address)
{
	s64 ns;

	fx("jobs 0 1 0 %d", QUEUE | RUN);
	sleep_ns(100 * MS);
	ns = run_slow_job();
	EXPECT_EQ(1, num(member(snapshot(), "reclaimed"), "reused"));
	EXPECT_TRUE(slow_job_is_right(ns));
	EXPECT_EQ(0, count("fx0", "gpu.job_run:ring0"));
	EXPECT_EQ(1, missed_by("gpu.job_run", "reclaimed"));
}

CASE(more_starts_than_the_table_holds)
{
	const int starts = TABLE_PLACES + 1000;
	struct json_object *reclaimed;
	s64 ns;

	fx("jobs 0 %d 0 %d", starts, QUEUE | RUN);
	ns = run_slow_job();
	fx("jobs 0 %d 0 %d", starts, DONE);

	reclaimed = member(snapshot(), "reclaimed");
	EXPECT_TRUE(slow_job_is_right(ns));
	EXPECT_GE(num(reclaimed, "full"), 999);
	EXPECT_EQ(starts, count("fx0", "gpu.job_run:ring0") +
				  num(reclaimed, "full") +
				  num(reclaimed, "reused"));
	EXPECT_EQ(starts,
		  count("fx0", "gpu.job_run:ring0") + missed("gpu.job_run"));
	EXPECT_EQ(0, inflight_count("gpu.job_run"));
}

CASE(completions_interrupt_starts)
{
	struct reply storm = fx("job_storm 2 3000 %lld 100", 300 * US);
	s64 starts = storm.out[4], left = storm.out[5];

	snapshot();
	fx("jobs 0 %lld 0 %d", starts, DONE);
	EXPECT_EQ(starts, count("fx0", "gpu.job_run:ring0") +
				  inflight_count("gpu.job_run") +
				  missed("gpu.job_run"));
	EXPECT_EQ(left, inflight_count("gpu.job_run"));
	EXPECT_EQ(starts, count("fx0", "gpu.job_queue:ring0"));
	EXPECT_TRUE(took("fx0", "gpu.job_run:ring0", 1, storm.ns));
}

TEST_HARNESS_MAIN
