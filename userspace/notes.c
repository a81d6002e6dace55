// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "alloc.h"
#include "notes.h"
#include "table.h"
#include "words.h"

#define STUCK_LISTED 3
#define LABEL_WIDTH  8

/* A paragraph after a label in the margin, wrapped at spaces. */
static PRINTF_LIKE(2) void note(const char *label, const char *format, ...)
{
	const int room = PAGE_WIDTH - LABEL_WIDTH;
	char *text, *rest, *space;
	va_list args;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		out_of_memory();
	va_end(args);

	if (*label)
		putchar('\n');
	for (rest = text; rest; label = "") {
		space = NULL;
		if (strlen(rest) > (size_t)room)
			space = memrchr(rest, ' ', room + 1) ?:
							       strchr(rest, ' ');
		if (space)
			*space++ = '\0';
		printf("%-*s%s\n", LABEL_WIDTH, label, rest);
		rest = space;
	}
	free(text);
}

void notes_print_heading(const struct snapshot *snapshot)
{
	if (snapshot->merged)
		printf("%llu snapshots merged: ", snapshot->merged);
	else
		printf("%s: ", snapshot->host);
	printf("%s engine, ", or_dash(snapshot->engine));
	if (snapshot->interval_ns)
		printf("the %s up to %s\n\n",
		       devlat_text_ns(snapshot->interval_ns).str,
		       words_time(snapshot->time_ns, "%F %T %Z").str);
	else
		printf("looking since %s\n\n",
		       words_time(snapshot->since_ns, "%F %T %Z").str);
}

bool notes_check_samples(const struct snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->series.count; i++) {
		if (snapshot->series.items[i].figures.count)
			return true;
	}
	printf("No samples %s. 'devlat probes' lists what is being timed.\n",
	       snapshot->interval_ns ? "in that time" : "yet");
	return false;
}

static void print_off(const struct snapshot *snapshot)
{
	size_t size, listed = 0;
	char *ops;
	FILE *list = must(open_memstream(&ops, &size));

	for (size_t i = 0; i < snapshot->probes.count; i++) {
		const struct probe *probe = &snapshot->probes.items[i];

		if (probe->state == DEVLAT_OFF)
			fprintf(list, "%s%s", listed++ ? ", " : "", probe->op);
	}
	if (fclose(list))
		out_of_memory();
	if (listed) {
		note("Off:", "%s", ops);
		note("",
		     "Turn them on with 'devlat start --ops all', or one with 'devlat start --ops default,OP'.");
	}
	free(ops);
}

static void print_absent(const struct snapshot *snapshot)
{
	size_t waiting = snapshot_count_probes(snapshot, DEVLAT_WAITING);
	size_t unavailable = snapshot_count_probes(snapshot,
						   DEVLAT_UNAVAILABLE);

	if (waiting || unavailable)
		note("Absent:",
		     "%zu op%s waiting for a driver, %zu unavailable; 'devlat probes' says why.",
		     waiting, plural(waiting), unavailable);
}

const char *notes_explain_miss(const struct snapshot *snapshot,
			       enum devlat_miss miss)
{
	static const char *const causes[DEVLAT_MISSES] = {
		[DEVLAT_MISS_SKIPPED] =
			"The kernel did not run the probe; the module (--engine kmod) misses fewer.",
		[DEVLAT_MISS_UNPAIRED] =
			"A return could not be matched with its entry for certain.",
		[DEVLAT_MISS_RECLAIMED] =
			"A job was never seen to end; 'devlat inflight' counts them by cause.",
		[DEVLAT_MISS_NO_SERIES] =
			"The series limit is reached; raise it with 'devlat start --max-series N'.",
		[DEVLAT_MISS_BACKWARDS] = "The end was timed before the start.",
	};

	if (miss == DEVLAT_MISS_SKIPPED && !strcmp(snapshot->engine, "kmod"))
		return "The kernel did not run the probe; raise the module parameter max_calls.";
	if (miss == DEVLAT_MISS_NO_SERIES && !strcmp(snapshot->engine, "kmod"))
		return "The series limit is reached ('devlat start --max-series N'), or many were new at once.";
	return causes[miss];
}

static void print_miss(const struct snapshot *snapshot, enum devlat_miss miss)
{
	const struct probe *worst = NULL;
	u64 total = 0;

	for (size_t i = 0; i < snapshot->probes.count; i++) {
		const struct probe *probe = &snapshot->probes.items[i];

		total = devlat_u64_add_sat(total, probe->missed[miss]);
		if (!worst || probe->missed[miss] > worst->missed[miss])
			worst = probe;
	}
	if (!total)
		return;
	note("MISSED:", "%llu sample%s (%s), %s %s.", total, plural(total),
	     devlat_miss_names[miss],
	     worst->missed[miss] == total ? "of" : "most often of", worst->op);
	note("", "%s", notes_explain_miss(snapshot, miss));
}

void notes_print_misses(const struct snapshot *snapshot)
{
	for (int miss = 0; miss < DEVLAT_MISSES; miss++)
		print_miss(snapshot, miss);
}

static void print_evicted(const struct snapshot *snapshot)
{
	if (!snapshot->series_evicted)
		return;
	note("Lost:", "%llu series of removed devices, at the limit of %llu.",
	     snapshot->series_evicted, snapshot->series_limit);
	note("", "Raise it with 'devlat start --max-series N'.");
}

static void print_saturated(const struct snapshot *snapshot)
{
	size_t count = 0;

	for (size_t i = 0; i < snapshot->series.count; i++)
		count += !!(snapshot->series.items[i].figures.flags &
			    DEVLAT_SATURATED);
	if (count)
		note("Full:",
		     "A sum has saturated in %zu series, which withholds figures; 'devlat reset' clears it.",
		     count);
}

static void print_stuck(const struct snapshot *snapshot)
{
	const struct call *oldest[STUCK_LISTED];
	size_t count = 0;

	for (size_t i = 0; i < snapshot->calls.count; i++) {
		if (!call_is_stuck(&snapshot->calls.items[i], snapshot))
			continue;
		if (count < STUCK_LISTED)
			oldest[count] = &snapshot->calls.items[i];
		count++;
	}
	if (!count)
		return;

	note("STUCK:",
	     "%zu call%s in flight for over %s; 'devlat inflight --stacks' shows where.",
	     count, plural(count), devlat_text_ns(STUCK_NS).str);
	for (size_t i = 0; i < count && i < STUCK_LISTED; i++) {
		const struct key *key = &oldest[i]->key;

		note("", "%s in %s%s%s on %s, by %s",
		     devlat_text_ns(call_age_ns(oldest[i], snapshot)).str,
		     key->op, *key->detail ? " " : "", key->detail, key->device,
		     words_process(&oldest[i]->owner).str);
	}
}

void notes_print_urgent(const struct snapshot *snapshot)
{
	notes_print_misses(snapshot);
	print_stuck(snapshot);
}

static void print_cards(const struct snapshot *snapshot)
{
	const char *label = "Cards:", *last = "";

	for (size_t i = 0; i < snapshot->series.count; i++) {
		const struct series *series = &snapshot->series.items[i];
		const struct card *card = snapshot_card(snapshot,
							series_card(series));
		char *text;

		if (!card || !series->figures.count ||
		    !strcmp(card->name, last))
			continue;
		last = card->name;
		text = words_card(card);
		if (*text) {
			note(label, "%s: %s", card->name, text);
			label = "";
		}
		free(text);
	}
}

void notes_print_all(const struct snapshot *snapshot)
{
	print_cards(snapshot);
	print_off(snapshot);
	print_absent(snapshot);
	print_evicted(snapshot);
	print_saturated(snapshot);
	notes_print_urgent(snapshot);
}
