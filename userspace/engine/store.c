// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <bpf/bpf.h>

#include <devlat/ops/names.h>

#include "fail.h"
#include "object.h"
#include "pins.h"
#include "refresh.h"
#include "store.h"

#define COMMAND_PAUSE_US 1000
/* Tries while the timer's refresh is at work, and while a writer is stalled. */
#define BUSY_TRIES    10000
#define STALLED_TRIES 20

static void *map_pin(const char *name, size_t size, int protection)
{
	int fd = pin_open(name);
	void *memory;

	if (fd < 0)
		return NULL;
	memory = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
	close(fd);
	return memory == MAP_FAILED ? NULL : memory;
}

static int map_settings(struct store *store)
{
	store->pinned = map_pin("state", sizeof(*store->pinned),
				PROT_READ | PROT_WRITE);
	store->saved = map_pin("plan", sizeof(*store->saved),
			       PROT_READ | PROT_WRITE);
	return store->pinned && store->saved ? 0 : -1;
}

int store_open(struct store *store)
{
	*store = (struct store){ .command = pin_open(PIN_BPF_READY) };
	if (store->command < 0)
		return fail("cannot open the BPF engine: %m; run as root");
	if (!map_settings(store) && store->pinned->abi == DEVLAT_ABI) {
		store->slots_size = (store->pinned->state.slots + 1) *
				    sizeof(*store->slots);
		store->slots = map_pin("slots", store->slots_size, PROT_READ);
	}
	if (store->slots)
		return 0;
	store_close(store);
	return fail(
		"the BPF engine is of another version of devlat; run \"devlat stop\", then \"devlat start\"");
}

void store_close(struct store *store)
{
	if (store->slots)
		munmap((void *)store->slots, store->slots_size);
	if (store->saved)
		munmap(store->saved, sizeof(*store->saved));
	if (store->pinned)
		munmap(store->pinned, sizeof(*store->pinned));
	close(store->command);
}

int store_command(const struct store *store, enum devlat_command command)
{
	int busy = 0, stalled = 0;
	u32 which = command;

	for (;;) {
		LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &which,
			    .ctx_size_in = sizeof(which));
		int err = bpf_prog_test_run_opts(store->command, &run);

		err = err ?: (int)run.retval;
		/* What a stalled writer holds up comes with a later refresh. */
		if (!err || (err == -EAGAIN && ++stalled == STALLED_TRIES))
			return 0;
		if (err == -EAGAIN)
			which = DEVLAT_COLLECT;
		else if (err != -EBUSY || ++busy == BUSY_TRIES)
			return fail(
				"the BPF engine does not answer (%s); run \"devlat stop\", then \"devlat start\"",
				strerror(-err));
		usleep(COMMAND_PAUSE_US);
	}
}

static int fill_names(struct bpf_object *object)
{
	int names = bpf_object__find_map_fd_by_name(object, "names");
	size_t i;

	for (i = 0; i < ARRAY_SIZE(devlat_detail_names); i++) {
		const struct devlat_detail_name *row = &devlat_detail_names[i];
		char text[DEVLAT_DETAIL_LEN] = {};

		snprintf(text, sizeof(text), "%s", row->name);
		if (bpf_map_update_elem(names, &row->detail, text, BPF_ANY))
			return fail("cannot fill the map of names: %m");
	}
	return 0;
}

static int create_plan(void)
{
	LIBBPF_OPTS(bpf_map_create_opts, options, .map_flags = BPF_F_MMAPABLE);
	int fd = bpf_map_create(BPF_MAP_TYPE_ARRAY, "plan", sizeof(u32),
				sizeof(struct saved_plan), 1, &options);
	int err = 0;

	if (fd < 0 || pin_add(fd, "plan"))
		err = fail("cannot create the map plan: %m");
	close(fd);
	return err;
}

static int initialise(struct bpf_object *object, u32 series_limit)
{
	struct store store = { .command = dup(refresh_command_fd(object)) };
	struct devlat_state *state;
	int err;

	if (map_settings(&store)) {
		store_close(&store);
		return fail("cannot map the BPF engine's memory: %m");
	}
	store.pinned->abi = DEVLAT_ABI;
	store.pinned->drm_era = 1;
	store.pinned->settings = (struct devlat_settings){
		.outlier_ns = DEVLAT_DEFAULT_OUTLIER_NS,
		.tuning = DEVLAT_TUNING_DEFAULT,
	};
	state = &store.pinned->state;
	state->slots = series_limit + DEVLAT_HEADROOM;
	state->status.series_limit = series_limit;
	store.saved->plan.ops = devlat_ops_matching("default");
	store.saved->detached = true;

	err = store_command(&store, DEVLAT_COLLECT) ?:
		      refresh_start(object, &store);
	if (!err && pin_add(store.command, PIN_BPF_READY))
		err = fail("cannot pin the BPF engine: %m");
	store_close(&store);
	return err;
}

int store_create(u32 series_limit)
{
	struct bpf_object *object = object_open(&embedded_collector,
						series_limit + DEVLAT_HEADROOM);
	int err;

	if (!object)
		return -1;
	refresh_prepare(object);
	err = object_load(object)	      ?:
		      object_pin_maps(object) ?:
		      fill_names(object)      ?:
		      create_plan()	      ?:
						initialise(object, series_limit);
	bpf_object__close(object);
	return err;
}
