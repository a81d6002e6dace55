/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looks things up in the last "devlat show --json". A series is named by its
 * device and by "OP[:DETAIL][.error]", as in debugfs.
 */
#ifndef SELFTESTS_SNAPSHOT_H
#define SELFTESTS_SNAPSHOT_H

#include <json.h>

#include "system.h"

#define DEBUGFS	   "/sys/kernel/debug/devlat/"
#define PARAMETERS "/sys/module/devlat/parameters/"

struct json_object *parse_json(const char *text);
/* The member must be there, and only member() lets it be null. */
struct json_object *member(struct json_object *object, const char *key);
s64 num(struct json_object *object, const char *key);
bool flag(struct json_object *object, const char *key);
const char *str(struct json_object *object, const char *key);
int length(struct json_object *object, const char *key);
struct json_object *item(struct json_object *object, const char *key, int i);

/* Takes a new one, and returns the whole of it. */
struct json_object *snapshot(void);

struct json_object *series(const char *device, const char *name);
/* These give 0 where there is no such series. */
s64 count(const char *device, const char *name);
/* Over all details and results, and over all devices if @device is NULL. */
s64 count_op(const char *device, const char *op);
/* Without removed devices, whose series may be evicted at any time. */
s64 count_live(const char *device, const char *op);
s64 sum_ns(const char *device, const char *name);
s64 bucket(struct json_object *one, int index);

/* These say what is wrong when they return false. */
bool has(const char *device, const char *name, s64 calls, s64 bytes);
bool took(const char *device, const char *name, s64 least_ns, s64 most_ns);
bool state_is(const char *op, const char *state);

struct json_object *probe(const char *op);
s64 missed(const char *op);
s64 missed_by(const char *op, const char *reason);

int inflight_count(const char *op);
/* The nth, from 0, in the order shown. */
struct json_object *inflight(const char *op, int n);

/* Whether @op's calls were all either @recorded or counted as @lost. */
bool adds_up(const char *op, s64 calls, s64 recorded, s64 lost);

#endif /* SELFTESTS_SNAPSHOT_H */
