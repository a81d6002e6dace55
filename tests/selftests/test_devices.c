// SPDX-License-Identifier: GPL-2.0
/* Devices that are renamed, removed and replaced, and the limit on series. */
#include "lib/harness.h"

#define LIMIT 16

static const struct rig rig = {
	.ops = "dma.map",
	.options = "--max-series 16",
	.parameters = "max_series=16",
};

/* Puts a device at the address of the last one there, and maps on it. */
static void add(int place, const char *name, int calls)
{
	fx("device %d %s", place, name);
	fx("map 10 %d 0 %s", calls, name);
}

static bool is_removed(const char *device)
{
	return flag(series(device, "dma.map"), "removed");
}

CASE(renaming)
{
	add(1, "before", 2);
	fx("rename 1 after");
	snapshot();
	EXPECT_TRUE(has("after", "dma.map", 2, 20));
	fx("map 10 3 0 after");
	snapshot();
	EXPECT_TRUE(has("after", "dma.map", 5, 50));
	EXPECT_EQ(5, count_op(NULL, "dma.map"));
}

CASE(a_new_device_at_the_same_address)
{
	add(1, "first", 2);
	add(1, "second", 3);
	snapshot();
	EXPECT_TRUE(has("first", "dma.map", 2, 20));
	EXPECT_TRUE(has("second", "dma.map", 3, 30));
	EXPECT_TRUE(is_removed("first"));
	EXPECT_FALSE(is_removed("second"));
}

static struct json_object *only_series(const char *pattern)
{
	struct json_object *all = parse_json(
		run("devlat show --json --device %s --op dma.map", pattern));

	if (length(all, "series") != 1)
		die("%d series match %s", length(all, "series"), pattern);
	return item(all, "series", 0);
}

CASE(a_new_device_of_the_same_name)
{
	add(1, "twin", 2);
	add(1, "twin", 3);
	snapshot();
	EXPECT_TRUE(has("twin", "dma.map", 3, 30));
	EXPECT_FALSE(is_removed("twin"));
	EXPECT_EQ(2, num(only_series("twin~*"), "count"));
}

CASE(awkward_names)
{
	add(1, "a b%\"\033[1m", 1);
	add(2, text_of("long%090d", 1), 2);
	add(3, text_of("long%090d", 2), 4);
	snapshot();
	EXPECT_TRUE(has("a b%\"\\x1b[1m", "dma.map", 1, 10));
	EXPECT_NULL(strchr(run("devlat show"), '\033'));
	EXPECT_EQ(7, count_op(NULL, "dma.map"));
	EXPECT_EQ(2,
		  length(parse_json(run("devlat show --json --device long*")),
			 "series"));
	if (engine != KMOD)
		return;
	EXPECT_NULL(strchr(read_file(DEBUGFS "summary"), '\033'));
	EXPECT_EQ(3, lines_matching(run("ls " DEBUGFS "series"),
				    "^long|^a%20b%25.*%1[bB]"));
}

/* Removed devices make room, oldest first, and live ones never do. */
CASE(removed_devices_go_first)
{
	struct json_object *all;

	rig_spoil();
	fx("map 10 1");
	for (int i = 0; i < 2 * LIMIT; i++) {
		add(1, text_of("gone%d", i), 1);
		/* Series are freed outside the probes. */
		if (i % 4 == 3)
			snapshot();
	}
	all = snapshot();
	EXPECT_EQ(LIMIT, num(all, "series_limit"));
	EXPECT_LE(length(all, "series"), LIMIT);
	EXPECT_GE(num(all, "series_evicted"), LIMIT);
	EXPECT_EQ(0, missed("dma.map"));
	EXPECT_EQ(1, count("fx0", "dma.map"));
	EXPECT_EQ(0, count("gone0", "dma.map"));
	for (int i = 2 * LIMIT - 4; i < 2 * LIMIT; i++)
		EXPECT_TRUE(has(text_of("gone%d", i), "dma.map", 1, 10));
}

/* Six ops on four live devices. */
CASE(beyond_the_limit_calls_are_counted)
{
	static const char *const ops[] = { "dma.map",	 "dma.unmap",
					   "dma.alloc",	 "dma.free",
					   "dma.map_sg", "dma.unmap_sg" };
	s64 lost = 0;

	rig_spoil();
	rig_set_ops("dma.map,dma.unmap,dma.alloc,dma.free,dma.*_sg");
	for (int i = 0; i < 4; i++) {
		if (i)
			fx("device %d fx%d", i, i);
		fx("map 10 1 0 fx%d", i);
		fx("alloc 4096 fx%d", i);
		fx("map_sg 2 10 0 0 fx%d", i);
	}
	EXPECT_EQ(LIMIT, length(snapshot(), "series"));
	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		EXPECT_EQ(4, count_op(NULL, ops[i]) + missed(ops[i]));
		lost += missed_by(ops[i], "no_series");
	}
	EXPECT_EQ(24 - LIMIT, lost);
	if (engine != KMOD)
		return;

	/* The summary blames the limit only while there is no room. */
	EXPECT_EQ(1, lines_matching(read_file(DEBUGFS "summary"),
				    "^All 16 series are in use"));
	fx("device 1");
	snapshot();
	EXPECT_EQ(0, lines_matching(read_file(DEBUGFS "summary"), "in use"));
}

TEST_HARNESS_MAIN
