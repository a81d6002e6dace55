// SPDX-License-Identifier: GPL-2.0
#include <drm.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <devlat/public.h>

#include "lib/fixture.h"
#include "lib/nvme.h"
#include "lib/rdma.h"
#include "lib/snapshot.h"
#include "load.h"

#define BURST	      20
#define STEADY_ROUNDS 3

static s64 allocate(void)
{
	for (int i = 0; i < BURST; i++)
		fx("alloc 4096");
	return BURST;
}

static s64 spin_in_threads_and_interrupts(void)
{
	return fx("spin_storm 2 50 %lld 5 %lld", 2 * MS, US).out[STORM_CALLS];
}

static s64 read_disk(void)
{
	nvme_read(BURST, 64 * KIB);
	return BURST;
}

/* This and the next find their device gone at times. */
static s64 register_memory(void)
{
	static char memory[64 * KIB];
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && *devices ?
					      ibv_open_device(*devices) :
					      NULL;
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	s64 calls = 0;

	for (; pd && calls < BURST; calls++) {
		struct ibv_mr *mr = ibv_reg_mr(pd, memory, sizeof(memory), 0);

		if (mr)
			ibv_dereg_mr(mr);
	}
	if (pd)
		ibv_dealloc_pd(pd);
	if (context)
		ibv_close_device(context);
	if (devices)
		ibv_free_device_list(devices);
	return calls;
}

static s64 ask_gpu(void)
{
	struct drm_get_cap cap = { .capability = DRM_CAP_PRIME };
	int vgem = open("/dev/dri/card1", O_RDWR);

	if (vgem < 0)
		return 0;
	for (int i = 0; i < BURST; i++)
		ioctl(vgem, DRM_IOCTL_GET_CAP, &cap);
	close(vgem);
	return BURST;
}

/* Leaves a file half read, while its series or the module goes away. */
static s64 hold_file(void)
{
	glob_t found;
	char byte;
	int fd;

	if (glob(DEBUGFS "{*,series/*/*}", GLOB_BRACE, NULL, &found))
		return 0;
	fd = open(found.gl_pathv[random() % found.gl_pathc], O_RDONLY);
	globfree(&found);
	if (fd < 0)
		return 0;
	for (int i = 0; i < 3 && read(fd, &byte, 1) == 1; i++)
		sleep_ns(20 * MS);
	close(fd);
	return 1;
}

/* With the engine gone they may fail, but never crash. */
static s64 run_reader(void)
{
	static const char *const lines[] = {
		"devlat show --json",
		"devlat inflight",
		"devlat probes",
		("bpftool map dump pinned " DEVLAT_PIN_DIR "/series"),
	};
	const char *line = lines[random() % ARRAY_SIZE(lines)];
	const struct program *reader = try_run("%s", line);

	if (*line == 'd' && reader->status > 1)
		die("'%s' gave status %d: %s", line, reader->status,
		    reader->err);
	return 1;
}

static const struct worker {
	s64 (*round)(void); /* returns how many calls it made */
	s64 rest_ns;
	const char *device, *op; /* rows with a known series come first */
} workers[] = {
	{ allocate, 100 * MS, "fx0", "dma.alloc" },
	{ spin_in_threads_and_interrupts, 100 * MS, "-", "func." LOAD_FUNC },
	{ register_memory, 200 * MS, RXE, "rdma.reg_mr" },
	{ ask_gpu, 100 * MS, "vgem", "gpu.ioctl" },
	{ read_disk, 200 * MS, NULL, NULL },
	{ hold_file, 100 * MS, NULL, NULL },
	{ run_reader, 500 * MS, NULL, NULL },
};

#define WORKERS ARRAY_SIZE(workers)

struct progress {
	_Atomic bool ending;
	s64 calls[WORKERS];
};

static struct progress *shared;
static pid_t pids[WORKERS];

static void work(size_t index, int least_rounds)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (int i = 0; i < least_rounds || !shared->ending; i++) {
		shared->calls[index] += workers[index].round();
		sleep_ns(workers[index].rest_ns);
	}
	_exit(0);
}

static void begin(int least_rounds)
{
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(shared != MAP_FAILED);
	for (size_t i = 0; i < WORKERS; i++) {
		pids[i] = fork();
		MUST(pids[i] >= 0);
		if (!pids[i])
			work(i, least_rounds);
	}
}

void load_begin(void)
{
	begin(1);
}

void load_end(void)
{
	shared->ending = true;
	for (size_t i = 0; i < WORKERS; i++) {
		if (wait_status(pids[i]))
			die("worker %zu failed", i);
	}
}

void load_check(void)
{
	s64 recorded[WORKERS] = {}, lost[WORKERS] = {};

	snapshot();
	for (size_t i = 0; i < WORKERS && workers[i].op; i++) {
		recorded[i] = count_live(workers[i].device, workers[i].op);
		lost[i] = missed(workers[i].op);
	}
	begin(STEADY_ROUNDS);
	load_end();

	snapshot();
	for (size_t i = 0; i < WORKERS && workers[i].op; i++) {
		const char *op = workers[i].op;

		recorded[i] = count_live(workers[i].device, op) - recorded[i];
		lost[i] = missed(op) - lost[i];
		if (!adds_up(op, shared->calls[i], recorded[i], lost[i]) ||
		    recorded[i] <= 0 || inflight_count(op))
			die("%s: %lld made, %lld recorded, %lld missed, %d in flight: %s",
			    op, shared->calls[i], recorded[i], lost[i],
			    inflight_count(op),
			    json_object_to_json_string(probe(op)));
	}
}
