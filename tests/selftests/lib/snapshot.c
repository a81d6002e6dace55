// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "snapshot.h"

static struct json_object *last;

struct json_object *parse_json(const char *text)
{
	struct json_object *object = json_tokener_parse(text);

	if (!object)
		die("not JSON: %.2000s", text);
	return object;
}

struct json_object *member(struct json_object *object, const char *key)
{
	struct json_object *value;

	if (!json_object_object_get_ex(object, key, &value))
		die("no '%s' in %.2000s", key,
		    json_object_to_json_string(object));
	return value;
}

static struct json_object *typed(struct json_object *object, const char *key,
				 enum json_type type)
{
	struct json_object *value = member(object, key);

	if (!json_object_is_type(value, type))
		die("'%s' is no %s in %.2000s", key, json_type_to_name(type),
		    json_object_to_json_string(object));
	return value;
}

/* Numbers from 2^63 come out negative, with all their bits. */
s64 num(struct json_object *object, const char *key)
{
	struct json_object *value = typed(object, key, json_type_int);
	s64 number = json_object_get_int64(value);

	return number < 0 ? number : (s64)json_object_get_uint64(value);
}

bool flag(struct json_object *object, const char *key)
{
	return json_object_get_boolean(typed(object, key, json_type_boolean));
}

const char *str(struct json_object *object, const char *key)
{
	return json_object_get_string(typed(object, key, json_type_string));
}

int length(struct json_object *object, const char *key)
{
	return json_object_array_length(typed(object, key, json_type_array));
}

struct json_object *item(struct json_object *object, const char *key, int i)
{
	if (i >= length(object, key))
		die("'%s' ends before index %d", key, i);
	return json_object_array_get_idx(member(object, key), i);
}

struct json_object *snapshot(void)
{
	last = parse_json(run("devlat show --json"));
	return last;
}

static bool is(struct json_object *object, const char *key, const char *value)
{
	return !strcmp(str(object, key), value);
}

static const char *name_of(struct json_object *one)
{
	return text_of("%s%s%s%s", str(one, "op"),
		       is(one, "detail", "") ? "" : ":", str(one, "detail"),
		       is(one, "result", "ok") ? "" : ".error");
}

static struct json_object *find(const char *device, const char *name)
{
	struct json_object *found = NULL;

	for (int i = 0; i < length(last, "series"); i++) {
		struct json_object *one = item(last, "series", i);

		if (!is(one, "device", device) || strcmp(name_of(one), name))
			continue;
		if (found)
			die("two series are called %s %s", device, name);
		found = one;
	}
	return found;
}

static void list_series(void)
{
	for (int i = 0; i < length(last, "series") && i < 60; i++) {
		struct json_object *one = item(last, "series", i);

		if (num(one, "count"))
			fprintf(stderr, "#   there is %s %s, with %lld\n",
				str(one, "device"), name_of(one),
				num(one, "count"));
	}
}

struct json_object *series(const char *device, const char *name)
{
	struct json_object *one = find(device, name);

	if (!one) {
		list_series();
		die("nothing is called %s %s", device, name);
	}
	return one;
}

s64 count(const char *device, const char *name)
{
	struct json_object *one = find(device, name);

	return one ? num(one, "count") : 0;
}

static s64 sum_counts(const char *device, const char *op, bool only_live)
{
	s64 total = 0;

	for (int i = 0; i < length(last, "series"); i++) {
		struct json_object *one = item(last, "series", i);

		if (only_live && flag(one, "removed"))
			continue;
		if (is(one, "op", op) && (!device || is(one, "device", device)))
			total += num(one, "count");
	}
	return total;
}

s64 count_op(const char *device, const char *op)
{
	return sum_counts(device, op, false);
}

s64 count_live(const char *device, const char *op)
{
	return sum_counts(device, op, true);
}

s64 sum_ns(const char *device, const char *name)
{
	struct json_object *one = find(device, name);

	return one ? strtoll(str(member(one, "raw"), "sum_ns"), NULL, 10) : 0;
}

s64 bucket(struct json_object *one, int index)
{
	for (int i = 0; i < length(one, "buckets"); i++) {
		struct json_object *pair = item(one, "buckets", i);

		if (json_object_get_int(json_object_array_get_idx(pair, 0)) ==
		    index)
			return json_object_get_int64(
				json_object_array_get_idx(pair, 1));
	}
	return 0;
}

bool has(const char *device, const char *name, s64 calls, s64 bytes)
{
	struct json_object *one = find(device, name);

	if (one && num(one, "count") == calls && num(one, "bytes") == bytes)
		return true;
	fprintf(stderr, "# %s %s: %lld calls of %lld bytes, not %lld of %lld\n",
		device, name, count(device, name), one ? num(one, "bytes") : 0,
		calls, bytes);
	if (!count(device, name))
		list_series();
	return false;
}

bool took(const char *device, const char *name, s64 least_ns, s64 most_ns)
{
	struct json_object *one = series(device, name);

	if (num(one, "min_ns") >= least_ns &&
	    (u64)num(one, "max_ns") <= (u64)most_ns)
		return true;
	fprintf(stderr, "# %s %s: %lld to %lld ns, not within %lld to %lld\n",
		device, name, num(one, "min_ns"), num(one, "max_ns"), least_ns,
		most_ns);
	return false;
}

static struct json_object *nth(const char *list, const char *op, int n)
{
	for (int i = 0; i < length(last, list); i++) {
		if (is(item(last, list, i), "op", op) && !n--)
			return item(last, list, i);
	}
	die("too few of %s in %.2000s", op,
	    json_object_to_json_string(member(last, list)));
}

struct json_object *probe(const char *op)
{
	return nth("probes", op, 0);
}

bool state_is(const char *op, const char *state)
{
	if (is(probe(op), "state", state))
		return true;
	fprintf(stderr, "# not %s: %s\n", state,
		json_object_to_json_string(probe(op)));
	return false;
}

s64 missed(const char *op)
{
	return num(probe(op), "missed");
}

s64 missed_by(const char *op, const char *reason)
{
	return num(member(probe(op), "missed_by"), reason);
}

int inflight_count(const char *op)
{
	int total = 0;

	for (int i = 0; i < length(last, "inflight"); i++)
		total += is(item(last, "inflight", i), "op", op);
	return total;
}

struct json_object *inflight(const char *op, int n)
{
	return nth("inflight", op, n);
}

bool adds_up(const char *op, s64 calls, s64 recorded, s64 lost)
{
	bool kprobes = exists(DEBUGFS) ||
		       strstr(json_object_to_json_string(probe(op)), "kprobe");
	/* The kernel counts a kprobe's misses with a plain, racy increment. */
	s64 slack = kprobes && lost ? 2 + lost / 50 : 0;

	if (recorded + lost <= calls && recorded + lost >= calls - slack)
		return true;
	fprintf(stderr, "# %s: %lld calls, %lld recorded, %lld missed\n", op,
		calls, recorded, lost);
	return false;
}
