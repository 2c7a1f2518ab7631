/*
 * Runs a captured launch again and again, on any device and with something changed each time.
 * Nothing here fails in the usual way: a run that cannot be made says why, and after damage to the
 * capture, which runner_error() reports, no run can be made.
 */
#pragma once

#include "lib/clc/source/program_text.h"
#include "lib/compare/launch_compare.h"
#include "lib/util/task_pool.h"
#include "replay/runner/build/recipe.h"
#include "replay/runner/worker/job.h"

/* A launch with its inputs at hand. */
struct prepared_launch {
	struct command command;
	const struct kernel *kernel;
	const struct device *recorded;
	/* For each access: its bytes before the launch. */
	const struct bytes *inputs;
	/* For each access: what the capture says the launch left. NULL if it does not say. */
	const struct byte_source *outputs;

	struct cached_plan *plans;
	struct arena arena;
};

/* A device and a way to build for it. */
struct setup {
	/* NULL if the device is not on this machine. */
	const struct target *target;
	/* It must outlive the lab. */
	const struct side *side;
};

/* How a run is to differ from its setup. Zeroed, it does not. */
struct variation {
	/* Flags to take away, as --drop-flags does, and then to add. */
	const char *dropped_flags, *added_flags;
	/* These replace the texts of the same build and name. */
	struct program_texts texts;
	/* Whole lines to go before each source, whose own lines keep their numbers. */
	const char *preamble;

	/* Another geometry, such as a part of the range or another work-group size. */
	const struct launch *range;
	/* One for each access, of any size; those without data stay as recorded. */
	const struct bytes *inputs;
	/* A changed copy of the launch's: other values, or sizes and offsets that fit `inputs`. */
	const struct argument *arguments;
	/* Buffers to pass after the launch's own arguments. Without data they hold zeros. */
	const struct bytes *extras;
	size_t extra_count;
	/*
	 * Bytes before and after each buffer, a multiple of 4 KiB, into which a kernel can stray
	 * unharmed; and for each access, the word that fills them.
	 */
	uint64_t guard;
	const uint32_t *guard_patterns;

	/* Runs in a process of its own, with `variables`: NAME=VALUE, ending in NULL. */
	bool is_isolated;
	const char *const *variables;
	/* Its duration counts, so nothing else may run meanwhile. */
	bool is_timed;
	/* For the kernel alone; 0 for the usual. The lab's deadline holds in any case. */
	uint64_t limit_ns;
};

/* Where a kernel wrote outside one buffer, counted from the buffer's first byte. */
struct stray_writes {
	uint64_t bytes;
	int64_t first, last;
};

struct execution {
	/* Why it did not run to its end, in one line; NULL if it did. */
	const char *reason;
	enum outcome_kind kind;
	/* Whether it got as far as the launch; the log of a failed build; what was printed. */
	bool was_built;
	const char *log, *printed;
	/* For each access and then each extra, with `data` and `content`. NULL on failure. */
	const struct byte_source *outputs;
	/* With a guard: one for each access. */
	const struct stray_writes *stray_writes;
	/* A program's first run may include the generation of code. */
	uint64_t duration_ns;
	/* As in struct job_outcome. */
	struct bytes stdout_text;
};

/* A kernel of our own, named PROBE_KERNEL, with one buffer as its argument. */
struct probe {
	const char *source;
	/* If set, the source is appended to the program's own, and sees its macros. */
	bool is_appended;
	/* The buffer; without data it holds zeros. */
	struct bytes data;
	uint64_t work_items;
};

#define PROBE_KERNEL "cldiverge_probe"

struct runner;

/* All must outlive the lab. */
struct runner *runner_open(struct reader *reader, const struct catalog *catalog,
			   const struct compare_options *compare_options);
void runner_close(struct runner *runner);
struct types *runner_types(const struct runner *runner);
/* What is wrong with the capture, or NULL. */
const char *runner_error(const struct runner *runner);
/* Reports damage that someone else came upon, and returns runner_error(). */
const char *runner_fail(struct runner *runner, const struct error *err);
/* Makes the --source options of a side known, before its first use. */
int runner_add_side(struct runner *runner, const struct side *side, const struct survey *survey,
		    struct error *err);
/* Adds the ways in which the side's builds so far were not what a user would expect. */
void runner_copy_notes(struct runner *runner, const struct side *side, struct notes *notes);

/* By clock_ns(), for the caller's lane. From then on runs time out. At first there is none. */
void runner_set_deadline(struct runner *runner, uint64_t deadline_ns);
/* A build that is under way then may go on until this later time. At first there is none. */
void runner_set_cutoff(struct runner *runner, uint64_t cutoff_ns);
uint64_t runner_time_left(const struct runner *runner);

/* How many of the launches that were met so far the cores and the memory can take at once. */
size_t runner_max_parallel(struct runner *runner);
/*
 * As task_pool_run(): while one task waits for a run, another goes on. They start with the caller's
 * deadline, and one that sets another must put it back.
 */
void runner_run_tasks(struct runner *runner, size_t count, size_t width, task_function *task,
		      void *context);
/* For runs of one launch that do not depend on each other. Hands that are idle help with them. */
void runner_run_subtasks(struct runner *runner, size_t count, task_function *task, void *context);
/* When the caller is done with a launch: other lanes may then use the programs built for it. */
void runner_release_workers(struct runner *runner);

/* Fails if the machine cannot hold the copies of its memory that experiments make. */
int runner_reserve_memory(struct runner *runner, const struct command *command, struct error *err);
/* The launch must have its inputs. prepared_launch_free() must follow in any case. */
int prepared_launch_load(struct prepared_launch *launch, struct reader *reader,
			 const struct command *command, struct error *err);
void prepared_launch_free(struct prepared_launch *launch);

/*
 * How the launch's program is made in a setup: code, flags, embedded files and linked objects.
 * NULL if the device is absent or the capture is damaged. It lasts as long as the lab.
 */
const struct recipe *runner_recipe(struct runner *runner, const struct prepared_launch *launch,
				   const struct setup *setup);
/* The log of a recipe that has been built unvaried, or NULL. */
const char *runner_build_log(const struct runner *runner, const struct recipe *recipe);
/* The sources and headers of a recipe and of what it links. None for a binary or SPIR-V. */
struct program_texts recipe_texts(const struct recipe *recipe, struct arena *arena);

/* `variation` may be NULL. The result needs `arena` and the specimen. */
struct execution runner_execute(struct runner *runner, struct prepared_launch *launch,
				const struct setup *setup, const struct variation *variation,
				struct arena *arena);
/*
 * Builds the probe with the launch's flags and the variation's flags, texts and preamble, and runs
 * it over the variation's range if that is given. The result's only output is the buffer.
 */
struct execution runner_probe(struct runner *runner, const struct prepared_launch *launch,
			      const struct setup *setup, const struct variation *variation,
			      const struct probe *probe, struct arena *arena);

/* Compares the outputs of two runs under the user's tolerance. Sizes must be the recorded ones. */
struct judgement runner_compare(struct runner *runner, const struct prepared_launch *launch,
				const struct byte_source *reference,
				const struct byte_source *other, struct arena *arena);
/* Whether they agree bit for bit, padding aside. False if either is NULL. */
bool runner_same_outputs(struct runner *runner, const struct prepared_launch *launch,
			 const struct byte_source *a, const struct byte_source *b);
