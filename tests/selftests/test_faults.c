// SPDX-License-Identifier: GPL-2.0
/*
 * Fails each allocation in turn. The guest's KASAN, lockdep and kmemleak judge
 * what the error paths do. A vmalloc() fails with the slab object that
 * describes it.
 */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/syscall.h>

#include <devlat/report.h>

#define CASE_SECONDS 1500
#include "lib/harness.h"

#define FAIL_NTH  "/proc/thread-self/fail-nth"
#define FAIL_SLAB "/sys/kernel/debug/failslab/"

/* The least that has a table, a kretprobe and a tracepoint. */
#define SMALL "max_series=1 max_calls=1 ops=dma.alloc,gpu.job_run"

static const char *lacks(void)
{
	if (!exists(FAIL_SLAB))
		return "it needs fault injection";
	write_file(FAIL_SLAB "ignore-gfp-wait", "N");
	write_file(FAIL_SLAB "verbose", "0");
	write_file(FAIL_SLAB "cache-filter",
		   strstr(read_file("/proc/cmdline"), "slub_debug=A") ? "Y" :
									"N");
	return NULL;
}

static const struct rig rig = { .drivers = "gpu_sched", .lacks = lacks };

/*
 * Makes the nth allocation from now fail, in the task whose fail-nth is @fd.
 * The task may be gone: the kernel retires a worker that has long been idle.
 */
static void arm(int fd, int nth)
{
	MUST(dprintf(fd, "%d", nth) > 0 || errno == ESRCH);
}

/* Returns how many allocations short of that the task stopped. */
static int disarm(int fd)
{
	char left[16] = "";

	MUST(pread(fd, left, sizeof(left) - 1, 0) > 0 || errno == ESRCH);
	MUST(write(fd, "0", 1) == 1 || errno == ESRCH);
	return *left ? (int)strtol(left, NULL, 10) : INT_MAX;
}

/* The file stays open: a fault in closing one would break the guest's 9p. */
static int load(int module, const char *parameters)
{
	return syscall(SYS_finit_module, module, parameters, 0) ? -errno : 0;
}

/* How many allocations the kernel's loader makes before it reads the settings. */
static int loader_allocations(int self, int module)
{
	arm(self, INT_MAX);
	MUST(load(module, "max_series=0") == -EINVAL);
	return INT_MAX - disarm(self);
}

static bool summary_counts(const char *op_pattern, int calls)
{
	return lines_matching(read_file(DEBUGFS "summary"),
			      text_of("^fx0 +%s +- +ok +%d ", op_pattern,
				      calls)) == 1;
}

BARE_CASE(loading)
{
	int self = open(FAIL_NTH, O_RDWR), refused = 0, left = 0;
	int module = open(text_of("%s/devlat.ko", getenv("DEVLAT_MODULES")),
			  O_RDONLY);
	int first, nth;

	/* The first time, it also reads the file. */
	loader_allocations(self, module);
	first = loader_allocations(self, module);
	for (nth = first; !left; nth++) {
		int err;

		arm(self, nth);
		err = load(module, SMALL);
		left = disarm(self);
		refused += !!err;
		ASSERT_EQ(!err, module_loaded("devlat"));
		if (err) {
			ASSERT_FALSE(exists(DEBUGFS));
			continue;
		}

		/* Whatever it had to do without, it is never silently wrong. */
		fx("alloc 4096");
		if (exists(DEBUGFS "summary") && exists(DEBUGFS "probes"))
			EXPECT_TRUE(summary_counts("dma\\.alloc", 1) ||
				    contains(read_file(DEBUGFS "probes"),
					     "refused dma_alloc_attrs"));
		ASSERT_EQ(0, module_unload("devlat"));
	}
	TH_LOG("%d allocations failed, and %d loads", nth - first - 1, refused);
	EXPECT_GE(refused, 4);
}

/* False too if the task has gone. */
static bool is_unbound_worker(const char *task)
{
	int fd = open(text_of("%s/comm", task), O_RDONLY);
	char comm[sizeof("kworker/u")] = "";
	bool named;

	if (fd < 0)
		return false;
	named = read(fd, comm, sizeof(comm) - 1) > 0;
	close(fd);
	return named && !strcmp(comm, "kworker/u");
}

/* Opens the fail-nth of every worker that may run the collector. */
static int open_collectors(int fds[], int room)
{
	int count = 0;
	glob_t found;

	MUST(!glob("/proc/[0-9]*", 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc && count < room; i++) {
		const char *task = found.gl_pathv[i];

		if (!is_unbound_worker(task))
			continue;
		fds[count] = open(text_of("%s/fail-nth", task), O_RDWR);
		count += fds[count] >= 0;
	}
	return count;
}

/* A probe allocates nothing: the collector replaces the slot and makes the file. */
BARE_CASE(making_a_series)
{
	int fds[64], failed = 1, nth;

	rig_load("devlat", "ops=dma.alloc");
	for (nth = 1; failed; nth++) {
		int collectors = open_collectors(fds, ARRAY_SIZE(fds));
		const char *name = text_of("new%d", nth);

		fx("device 1 %s", name);
		for (int i = 0; i < collectors; i++)
			arm(fds[i], nth);
		fx("alloc 4096 %s", name);
		sleep_ns(3 * DEVLAT_REFRESH_NS);
		failed = 0;
		for (int i = 0; i < collectors; i++) {
			failed += !disarm(fds[i]);
			close(fds[i]);
		}

		fx("alloc 4096 %s", name);
		AWAIT(exists(text_of(DEBUGFS "series/%s/dma.alloc", name)));
		ASSERT_EQ(2, number_of(read_file(text_of(DEBUGFS
							 "series/%s/dma.alloc",
							 name)),
				       "count"));
	}
	TH_LOG("%d allocations failed", nth - 2);
	EXPECT_GE(nth - 2, 4);
}

/* Repeats a command of devlat_fx_api's until none of its allocations is left. */
static int fail_each_of(const char *command, const char *arguments)
{
	int self = open(FAIL_NTH, O_RDWR), nth, left = 0;
	int fd = open(text_of("/sys/kernel/debug/devlat_fx/%s", command),
		      O_RDWR);

	for (nth = 1; !left; nth++) {
		const char *line = text_of("%s fx.%s%d", arguments, command,
					   nth);
		char result[16] = "0";

		arm(self, nth);
		if (write(fd, line, strlen(line)) > 0)
			MUST(pread(fd, result, sizeof(result) - 1, 0) > 0);
		left = disarm(self);
		errno = -(int)strtol(result, NULL, 10);
		MUST(!errno || (errno == ENOMEM && !left));
	}
	return nth - 2;
}

BARE_CASE(the_driver_api)
{
	rig_load("devlat", "ops=none");
	rig_load("devlat_fx_api", "");
	EXPECT_GE(fail_each_of("get", "0 -1 0 0"), 2);
	EXPECT_GE(fail_each_of("linear", "0 10 4"), 2);
	fx("record 0 1000 0 0 3");
	EXPECT_TRUE(summary_counts("fx\\.get[0-9]+", 3));
}

TEST_HARNESS_MAIN
