/* A launch under Oclgrind, whose reports are leads for experiments to confirm. */
#pragma once

#include "analysis/explain/schedule.h"

enum report_kind {
	REPORT_BAD_READ,
	REPORT_BAD_WRITE,
	/* An index beyond an array that lies inside a larger object. */
	REPORT_BAD_INDEX,
	REPORT_READ_WRITE_RACE,
	/* Two work-items stored different values. */
	REPORT_WRITE_WRITE_RACE,
	/* Not all work-items of a group reached a barrier, or the same one. */
	REPORT_DIVERGENCE,
	REPORT_UNSET_STORED,
	REPORT_UNSET_DECIDES,
	/* Any other undefined behaviour. */
	REPORT_OTHER,
	/* Oclgrind gave up. */
	REPORT_FATAL,
};

struct report_site {
	/* NULL and 0 if the report does not say. */
	const char *instruction, *file;
	uint64_t line;
	const char *group;
};

struct report {
	enum report_kind kind;
	/* Its first line, without an address. */
	const char *title;
	/* "global", "local", "private", "constant" or "". */
	const char *space;
	/* From the start of the allocation, if the report has an address. */
	int64_t offset;
	/* A race has two. */
	struct report_site sites[2];
};

struct reports {
	struct report *items;
	size_t count;
};

/* Takes Oclgrind's log apart, in place. */
struct reports reports_parse(char *log, struct arena *arena);

struct simulation {
	/* Why it did not run to its end, or NULL. It may have reports even so. */
	const char *obstacle;
	struct reports reports;
	const struct byte_source *outputs;
	uint64_t duration_ns;
	/* The launch, and the part of it that ran. */
	struct launch whole, part;
	const struct focus *focus;
	/* What was looked for, besides bad accesses. */
	bool checks_races, checks_values;
	bool is_optimised;
	/* Lines to go before the source in runs that repeat this one, or NULL. */
	const char *preamble;
};

/* The launch at home, as fully and with as many checks as time and Oclgrind allow. */
const struct simulation *inquiry_simulation(struct inquiry *inquiry);
/* A small part with the same checks. `focus` must last as long as the inquiry. */
struct simulation simulate_around(struct inquiry *inquiry, const struct focus *focus);
/* The same part with the same checks once more, varied. It lasts as long as the inquiry. */
struct simulation simulate_again(struct inquiry *inquiry, const struct variation *variation);
/* Likewise without the checks, which is faster. `schedule` may be 0. */
struct simulation simulate_plainly(struct inquiry *inquiry, const struct variation *variation,
				   enum schedule schedule);

/* Likewise with the optimiser, and with more flags unless they are NULL. */
struct simulation simulate_optimised(struct inquiry *inquiry, const char *flags);

static inline bool is_simulator(const struct inquiry *inquiry, const struct setup *setup)
{
	const struct target *simulator = inquiry->study->simulator;

	return simulator && setup->target && setup->target->index == simulator->index;
}

bool simulation_is_whole(const struct simulation *simulation);
/* Whether it vouches for the launch: all of it ran with all checks, and nothing was reported. */
bool simulation_is_clean(const struct simulation *simulation);
/* The first report of a kind from `first` to `last`, or NULL. */
const struct report *simulation_find(const struct simulation *simulation, enum report_kind first,
				     enum report_kind last);
/* The text that a site lies in, or NULL. */
const struct text *report_text(const struct inquiry *inquiry, const struct report_site *site);
struct place report_place(struct inquiry *inquiry, const struct report_site *site);
/* The site's work-group within the whole launch; false if the report does not say. */
bool report_group(const struct simulation *simulation, const struct report_site *site,
		  uint64_t group[3]);
bool report_is_atomic(const struct report_site *site);

/* Whether the order of the work-items changes the result under Oclgrind. */
struct reordering reorder_simulated(struct inquiry *inquiry, const struct variation *variation);
/*
 * The first line that reads or writes an access, by choice between the offsets `from` and `to`.
 * Its number is 0 if that cannot be found.
 */
struct place simulate_access(struct inquiry *inquiry, uint64_t access, enum report_kind kind,
			     uint64_t from, uint64_t to);
/* Likewise for an atomic operation. */
struct place simulate_atomic(struct inquiry *inquiry, uint64_t access);
