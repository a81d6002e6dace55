// SPDX-License-Identifier: GPL-2.0
/* The text views, on series whose figures are known. */
#include "invoke.h"

#define GIB (1ULL << 30)

static void check_widths(size_t limit)
{
	for (const char *line = ran.out; *line; line = strchr(line, '\n') + 1) {
		unit_context("%.200s", line);
		CHECK(strcspn(line, "\n") <= limit);
	}
}

static struct devlat_report *on_card(const char *device, const char *op,
				     const char *detail)
{
	struct devlat_report *report = replay_series(device, op, detail);

	SET_TEXT(report->parent, "0000:3b:00.0");
	return report;
}

static void show_keeps_cards_and_phases_together(void)
{
	struct devlat_report *report;

	replay_clear();
	replay_samples(on_card("nic_0", "rdma.reg_mr.pin", "host"), 2, 3 * MS,
		       0)
		->class
		= DEVLAT_PHASE;
	replay_samples(replay_series("gpu", "gpu.ioctl", "GEM_CLOSE"), 1, US,
		       0);
	replay_samples(on_card("nic_0", "rdma.reg_mr", "peer"), 1, MS, 0);
	report = replay_samples(on_card("nic_0", "rdma.reg_mr", "host"), 1, US,
				0);
	SET_TEXT(report->name.result, "error");
	report->record.sums.last_error = -12;
	replay_samples(on_card("nic_0", "rdma.reg_mr", "host"), 2, 4 * MS, GIB);
	replay_samples(replay_series("0000:3b:00.0", "dma.map_sg", ""), 3, 500,
		       512);
	replay_series("idle", "dma.alloc", "");

	CHECK_EQ(DEVLAT("show"), 0);
	check_widths(100);
	CHECK_TEXT(
		strstr(squeezed(), "DEVICE") ?: "",
		"DEVICE OP DETAIL RESULT COUNT BYTES P50 P99 MAX MEAN RECENT\n"
		"0000:3b:00.0 dma.map_sg - ok 3 1.50KiB 500ns 500ns 500ns 500ns 500ns\n"
		"nic_0 rdma.reg_mr host ok 2 2.00GiB 4.00ms 4.00ms 4.00ms 4.00ms 4.00ms\n"
		".pin 75% of time 2 - 3.00ms 3.00ms 3.00ms 3.00ms 3.00ms\n"
		"nic_0 rdma.reg_mr host error 1 - 1.00us 1.00us 1.00us 1.00us 1.00us\n"
		"last error: ENOMEM\n"
		"nic_0 rdma.reg_mr peer ok 1 - 1.00ms 1.00ms 1.00ms 1.00ms 1.00ms\n"
		"\n"
		"gpu gpu.ioctl GEM_CLOSE ok 1 - 1.00us 1.00us 1.00us 1.00us 1.00us\n");

	CHECK_EQ(DEVLAT("show", "--op", "*.pin"), 0);
	CHECK_HAS(squeezed(), "nic_0 rdma.reg_mr.pin host ok 2");
}

static void a_long_name_widens_only_its_own_row(void)
{
	char name[DEVLAT_NAME_LEN] = {};

	memset(name, 'x', sizeof(name) - 1);
	replay_clear();
	replay_samples(replay_series("short", "a.b", ""), 1, US, 0);
	replay_samples(replay_series(name, "a.b", ""), 1, US, 0);
	CHECK_EQ(DEVLAT("show"), 0);
	CHECK_HAS(ran.out, name);
	*strstr(ran.out, name) = '\0';
	check_widths(110);
}

static void only_a_good_fit_is_shown(void)
{
	struct devlat_report *line, *noise;

	replay_clear();
	line = replay_series("line", "a.b", "");
	for (u64 size = 1; size <= 10; size++)
		replay_samples(line, 1, 20 * US + size * 80 * MS, size * GIB);
	noise = replay_series("noise", "a.b", "");
	for (u64 size = 1; size <= 10; size++)
		replay_samples(noise, 1, size % 2 ? MS : US, size * GIB);

	CHECK_EQ(DEVLAT("show", "--device", "line"), 0);
	CHECK_HAS(ran.out, "fit: 20.0us fixed + 80.0ms per GiB");
	CHECK_EQ(DEVLAT("hist", "--device", "line"), 0);
	CHECK_HAS(ran.out, "fit: 20.0us fixed + 80.0ms per GiB");
	CHECK_EQ(DEVLAT("show", "--device", "noise"), 0);
	CHECK_LACKS(ran.out, "fit");
}

static void footers_name_the_trouble_and_the_remedy(void)
{
	replay_clear();
	replay_probe("dma.map_sg", DEVLAT_ATTACHED);
	replay_call("gpu", "gpu.fence_wait", 9 * SECOND)->class = DEVLAT_WAIT;
	replay_call("gpu", "gpu.ioctl", 0);
	CHECK_EQ(DEVLAT("show"), 0);
	CHECK_TEXT(
		strstr(ran.out, "No samples yet") ?: "",
		"No samples yet. 'devlat probes' lists what is being timed.\n");

	replay_probe("dma.map", DEVLAT_OFF);
	replay_probe("dma.alloc", DEVLAT_ATTACHED)
		->missed[DEVLAT_MISS_NO_SERIES] = 7;
	replay_probe("gpu.pin", DEVLAT_ATTACHED)->missed[DEVLAT_MISS_SKIPPED] =
		1;
	replay_call("nic_0", "rdma.reg_mr", 2 * SECOND)->owner =
		(struct devlat_owner){ .pid = 5, .tid = 6, .comm = "train" };
	CHECK_EQ(DEVLAT("show"), 0);
	check_widths(100);
	CHECK_HAS(squeezed(),
		  "Off: dma.map\nTurn them on with 'devlat start --ops all'");
	CHECK_HAS(ran.out, "MISSED: 7 samples (no_series), of dma.alloc");
	CHECK_HAS(ran.out, "--max-series");
	CHECK_LACKS(ran.out, "max_calls");
	CHECK_LACKS(ran.out, "new at once");
	CHECK_HAS(ran.out, "STUCK: 1 call ");
	CHECK_HAS(ran.out, "in rdma.reg_mr on nic_0, by train[5]");

	replay.name = "kmod";
	CHECK_EQ(DEVLAT("probes"), 0);
	CHECK_HAS(squeezed(), "dma.alloc work attached 7 -\n");
	CHECK_HAS(ran.out, "max_calls");
	CHECK_HAS(ran.out, "new at once");
}

/* Returns the sum of the counts. */
static u64 check_rows(void)
{
	const char *line = strstr(squeezed(), "FROM TO COUNT\n");
	int rows = 0;
	u64 total = 0;

	CHECK(line);
	while (*(line = strchr(line, '\n') + 1)) {
		const char *count = strchr(strchr(line, ' ') + 1, ' ');
		char *bar;
		u64 number = strtoull(count, &bar, 10);

		CHECK_EQ(!strncmp(bar, " #", 2), number != 0);
		total += number;
		rows++;
	}
	CHECK(rows <= 20);
	return total;
}

static void hist_rows_hold_every_sample(void)
{
	for (int round = 0; round < 20; round++) {
		unsigned int bits = round ? 1 + unit_random() % 40 : 64;
		struct devlat_report *report;

		replay_clear();
		report = replay_series("d", "a.b", "");
		replay_samples(report, 1000, unit_random_bits(bits), 0);
		for (int i = 0; i < 30; i++)
			replay_samples(report, 1, unit_random_edgy(bits), 0);
		CHECK_EQ(DEVLAT("hist"), 0);
		CHECK_EQ(check_rows(), 1030);
	}
}

static void hist_shows_two_modes(void)
{
	replay_clear();
	replay_samples(replay_series("d", "a.b", "other"), 1, US, 0);
	/* Nearly nine octaves, so each row is half of one. */
	replay_samples(replay_samples(replay_series("d", "a.b", "RTR"), 50,
				      600 * US, 0),
		       5, 250 * MS, 0);
	CHECK_EQ(DEVLAT("hist", "--detail", "RTR"), 0);
	CHECK_LACKS(ran.out, "other");
	CHECK_HAS(squeezed(), "\n600us 691us 50 #####");
	CHECK_HAS(ran.out, "\n691us 977us 0\n");
	CHECK_HAS(ran.out, "\n177ms 250ms 5 #####\n");
	DEVLAT("hist", "--detail", "RTS");
	check_refused(2, "from RTR, other\n");
}

static void inflight_lists_the_oldest_first(void)
{
	struct devlat_open_call *call;

	replay_clear();
	replay.status.reclaimed[DEVLAT_RECLAIM_REUSED] = 3;
	replay_call("card", "gpu.job_run", SECOND)->is_job = true;
	call = replay_call("nic_0", "rdma.reg_mr", 5 * SECOND);
	call->bytes = 700 * GIB;
	call->owner = (struct devlat_owner){ U64_MAX, U32_MAX, U32_MAX, "pod" };

	CHECK_EQ(DEVLAT("inflight", "--stacks"), 0);
	CHECK_HAS(squeezed(), "looking since");
	CHECK_HAS(ran.out, "CGROUP\n5.");
	CHECK_HAS(
		ran.out,
		"s nic_0 rdma.reg_mr - call 700GiB pod[4294967295] id:18446744073709551615\n(no stack");
	CHECK_HAS(ran.out, "s card gpu.job_run - job - (interrupt) -\n\n");
	CHECK_HAS(ran.out, "destroyed 0, reused 3, full 0");
}

static void slowest_names_errors(void)
{
	static const s64 errors[] = { -110, -512, -524, 7 };
	struct devlat_report *report;

	replay_clear();
	report = replay_samples(replay_series("d", "a.b", ""), 4, MS, 0);
	for (int i = 0; i < DEVLAT_SLOWEST; i++)
		report->slowest.sample[i] =
			(struct devlat_sample){ .ns = MS, .error = errors[i] };
	CHECK_EQ(DEVLAT("slowest"), 0);
	CHECK_HAS(squeezed(), " - ETIMEDOUT (interrupt) -\n");
	CHECK_HAS(ran.out, " ERESTARTSYS ");
	CHECK_HAS(ran.out, " ENOTSUPP ");
	CHECK_HAS(ran.out, " 7 (interrupt)");
	CHECK_HAS(ran.out, "last 5 min: none");
}

static void check_inert(char *const *args)
{
	unit_context("%s", args[0]);
	CHECK_EQ(invoke(-1, args), 0);
	for (const char *at = ran.out; *at; at++)
		CHECK(*at == '\n' || (*at >= ' ' && *at <= '~'));
	CHECK_HAS(ran.out, "x1b[2J");
	CHECK_LACKS(ran.out, "\nforged");
}

static void names_stay_inert_and_distinct(void)
{
	static const char odd[] = "\033[2J\nforged\xff\"%n";
	struct devlat_report *report;

	replay_clear();
	report = replay_samples(replay_series(odd, odd, odd), 1, US, 0);
	report->slowest.sample[0].ns = US;
	memset(report->slowest.sample[0].owner.comm, 0x9b, 16);
	SET_TEXT(replay_probe(odd, DEVLAT_OFF)->reason, odd);
	SET_TEXT(replay_call(odd, odd, 2 * SECOND)->owner.comm, odd);
	check_inert(ARGS("show"));
	check_inert(ARGS("hist"));
	check_inert(ARGS("probes"));
	check_inert(ARGS("inflight"));
	check_inert(ARGS("slowest"));
	check_inert(ARGS("show", "--json"));
	CHECK_TEXT(json_object_get_string(json_at("/series/0/op")),
		   "\\x1b[2J\\x0aforged\\xff\"%n");

	replay_clear();
	replay_series("\xff", "a.b", "");
	replay_series("\\xff", "a.b", "");
	CHECK_EQ(DEVLAT("show", "--json", "--device", "\\xff"), 0);
	CHECK_EQ(JSON_LENGTH("/series"), 1);
}

int main(void)
{
	static const struct unit_test tests[] = {
		TEST(show_keeps_cards_and_phases_together),
		TEST(a_long_name_widens_only_its_own_row),
		TEST(only_a_good_fit_is_shown),
		TEST(footers_name_the_trouble_and_the_remedy),
		TEST(hist_rows_hold_every_sample),
		TEST(hist_shows_two_modes),
		TEST(inflight_lists_the_oldest_first),
		TEST(slowest_names_errors),
		TEST(names_stay_inert_and_distinct),
	};

	return unit_main(tests, ARRAY_SIZE(tests));
}
