#include "analysis/explain/patch_review.h"

#include <inttypes.h>

#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"
#include "lib/program/program.h"
#include "lib/program/sources.h"

#define LINES_QUOTED 4

/* Builds that compile the same text with the same flags. */
struct variant {
	const char *flags;
	bool is_own, was_tried;
};

struct review {
	struct study *study;
	struct finding *finding;
	/* Of struct variant, by a digest of text and flags; and the kernels that were met. */
	struct map variants, kernels;
	/* The first launch of each kernel of the other variants. */
	struct variant_launch {
		uint64_t number;
		const struct variant *variant;
	} * launches;
	size_t launch_count;
	/* What the patch would do to another build: "break launch 3". Or NULL. */
	const char *harm;
	/* The flags of a build with a launch that could not be tried, or NULL. */
	const char *untried;
};

/*
 * Applications often put generated lines around a kernel's text. So the patch also applies to a
 * text that has the kernel's name and the lines that change. Without data if it does not apply.
 */
static struct bytes apply_to(struct patched_text patched, const char *kernel, struct bytes text,
			     struct arena *arena)
{
	const char *before = patched.before.data, *after = patched.after.data;
	size_t shorter = MIN(patched.before.size, patched.after.size), head = 0, tail = 0;

	if (bytes_equal(text, patched.before))
		return patched.after;
	if (!text.size || !memmem(text.data, text.size, kernel, strlen(kernel)))
		return (struct bytes){0};
	while (head < shorter && before[head] == after[head])
		head++;
	while (head && before[head - 1] != '\n')
		head--;
	while (head + tail < shorter &&
	       before[patched.before.size - tail - 1] == after[patched.after.size - tail - 1])
		tail++;
	/* At least one whole line, so that there is something to find for an insertion too. */
	tail = MIN(tail, patched.before.size - head - (head < patched.before.size));
	while (tail && before[patched.before.size - tail] != '\n')
		tail--;

	size_t length = patched.before.size - head - tail;
	const char *found = memmem(text.data, text.size, before + head, length);
	if (!found)
		return (struct bytes){0};
	return text_splice(text, found, length,
			   must(arena_copy(arena, after + head, patched.after.size - head - tail)),
			   arena);
}

static struct bytes apply(const struct finding *finding, struct bytes text, struct arena *arena)
{
	const struct patch *patch = &finding->remedy.patch;
	struct bytes patched = {0};

	for (size_t i = 0; i < patch->text_count && !patched.data; i++)
		patched = apply_to(patch->texts[i], finding->kernel, text, arena);
	return patched;
}

static bool is_affected(const struct finding *finding, const struct build *build)
{
	SCOPED_ARENA(arena);

	if (build->form != FORM_SOURCE || build->status)
		return false;
	for (size_t i = 0; i < build->input_count; i++)
		if (apply(finding, build->inputs[i].data, &arena).data)
			return true;
	return apply(finding, build_source(build), &arena).data;
}

/* NULL if the patch leaves the build alone. */
static struct variant *variant_of(struct review *review, const struct build *build)
{
	struct reader *reader = review->study->reader;
	struct arena *arena = &review->variants.arena;
	struct error ignored;
	const struct device *device = build ? reader_device(reader, build->device, &ignored) : NULL;

	if (!device || !is_affected(review->finding, build))
		return NULL;

	struct flags flags = build_flags(reader_run(reader), device, build, arena);
	const char *options = must(flags_join(&flags, arena));
	struct digest key = digest_of(build_source(build).data, build_source(build).size);

	digest_fold_text(&key, options);
	for (size_t i = 0; i < build->input_count; i++)
		digest_fold(&key, build->inputs[i].data.data, build->inputs[i].data.size);

	struct variant *variant = MAP_GET(&review->variants, key, struct variant);
	variant->flags = *options ? options : "no flags";
	return variant;
}

/* Returns how many variants went into the kernel. */
static size_t variants_of(struct review *review, uint64_t kernel_id,
			  struct variant *variants[PROGRAM_MAX_BUILDS])
{
	struct error ignored;
	const struct kernel *kernel = reader_kernel(review->study->reader, kernel_id, &ignored);
	struct program program;
	size_t count = 0;

	if (!kernel || program_gather(&program, review->study->reader, kernel, &ignored) < 0)
		return 0;
	for (size_t i = 0; i < program.count; i++)
		if ((variants[count] = variant_of(review, program.builds[i])))
			count++;
	return count;
}

static struct variation patched_variation(const struct finding *finding, struct inquiry *inquiry)
{
	struct texts texts = {0};

	for (size_t i = 0; i < inquiry->texts.count; i++) {
		struct text text = inquiry->texts.items[i];

		text.bytes = apply(finding, text.bytes, &inquiry->scratch);
		if (text.bytes.data)
			*APPEND(&inquiry->scratch, texts.items, texts.count) = text;
	}
	return (struct variation){.texts = texts};
}

static bool misses_barrier(const struct simulation *simulation)
{
	return simulation_find(simulation, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
}

/* Where the sides differ already, a side may move by rounding, or towards the other side. */
static bool is_acceptable(struct inquiry *inquiry, size_t party, const struct byte_source *patched)
{
	const struct byte_source *own = inquiry->parties[party].outputs,
				 *other = inquiry->parties[party == OTHER ? REFERENCE : OTHER]
						  .outputs;

	if (!inquiry->difference)
		return inquiry_nearness(inquiry, own, patched) >= AGREED;
	return !difference_is_large(inquiry_difference(inquiry, own, patched)) ||
	       !difference_is_large(inquiry_difference(inquiry, other, patched));
}

/* What the patch does to the inquiry's launch, as a verb; NULL if it does no harm. */
static const char *harm_to(struct inquiry *inquiry, const struct finding *finding)
{
	struct variation variation = patched_variation(finding, inquiry);
	/* The other build may have the same fault, and is then meant to give other results. */
	bool mends_fault =
		finding->cause == CAUSE_DATA_RACE || finding->cause == CAUSE_UNINITIALIZED_MEMORY;

	if (finding->cause == CAUSE_DATA_RACE && !inquiry_simulation(inquiry)->obstacle &&
	    !misses_barrier(inquiry->simulation)) {
		struct simulation patched = simulate_again(inquiry, &variation);

		if (misses_barrier(&patched))
			return "let some work-items miss a barrier in";
	}
	for (size_t i = 0; i < PARTIES; i++) {
		const struct party *party = &inquiry->parties[i];

		if (!party->setup.target || !party->outputs)
			continue;

		const struct byte_source *outputs =
			inquiry_outputs(inquiry, &party->setup, &variation);
		if (!outputs)
			return "break";
		if (!mends_fault && !is_acceptable(inquiry, i, outputs))
			return "change the results of";
	}
	return NULL;
}

static void try_launch(struct review *review, uint64_t number, const struct variant *variant)
{
	SCOPED_ARENA(arena);
	struct study *study = review->study;
	struct command command;
	struct inquiry inquiry;

	if (!study_can_go_on(study) || !study_read_launch(study, number, &command, &arena)) {
		review->untried = variant->flags;
		return;
	}

	bool can_run = !inquiry_open(&inquiry, study, &command) &&
		       inquiry_compare(&inquiry, &inquiry.scratch).outputs;
	const char *harm = can_run ? harm_to(&inquiry, review->finding) : NULL;

	if (!can_run || !study_can_go_on(study))
		review->untried = variant->flags;
	else if (harm)
		review->harm = phrase(&inquiry, "%s launch %" PRIu64 ", whose build has %s", harm,
				      number, variant->flags);
	inquiry_close(&inquiry);
}

static int visit_launch(void *context, const struct launch_entry *launch)
{
	struct review *review = context;
	struct variant *variants[PROGRAM_MAX_BUILDS], *other = NULL;
	struct error ignored;

	if (!MAP_MARK(&review->kernels, launch->kernel))
		return 0;
	for (size_t i = variants_of(review, launch->kernel, variants); i--;) {
		variants[i]->was_tried = true;
		other = variants[i]->is_own ? other : variants[i];
	}
	if (!other)
		return 0;

	/* Some applications make a new kernel object for each launch. */
	struct digest key = digest_of(&other, sizeof other);
	digest_fold_text(&key,
			 reader_kernel(review->study->reader, launch->kernel, &ignored)->name);
	if (MAP_MARK(&review->kernels, key))
		*APPEND(&review->kernels.arena, review->launches, review->launch_count) =
			(struct variant_launch){launch->number, other};
	return 0;
}

static void try_other_builds(struct review *review)
{
	SCOPED_ARENA(arena);
	struct reader *reader = review->study->reader;
	struct variant *own[PROGRAM_MAX_BUILDS];
	struct command command;
	struct error ignored;
	bool has_others = false;

	if (!study_read_launch(review->study, (uint64_t)review->finding->launch, &command, &arena))
		return;
	for (size_t i = variants_of(review, command.launch.kernel, own); i--;)
		own[i]->is_own = own[i]->was_tried = true;
	for (uint64_t id = 0; reader_next_id(reader, RECORD_BUILD, &id, &ignored) > 0;) {
		const struct variant *variant =
			variant_of(review, reader_build(reader, id, &ignored));

		has_others |= variant && !variant->is_own;
	}
	if (has_others)
		reader_scan_launches(reader, visit_launch, review, &ignored);
	for (size_t i = 0; i < review->launch_count && !review->harm; i++)
		try_launch(review, review->launches[i].number, review->launches[i].variant);
	for (const struct variant *at = map_first(&review->variants); at; at = map_next(at))
		if (!at->was_tried)
			review->untried = at->flags;
}

/* The change is still worth knowing, so the text keeps its new lines. */
static void withdraw(struct finding *finding, const char *harm, struct arena *arena)
{
	struct remedy *remedy = &finding->remedy;
	char *lines = must(arena_strdup(arena, remedy->patch.diff));
	const char *quoted = "";
	size_t count = 0;

	for (const char *line; (line = strsep(&lines, "\n"));)
		if (line[0] == '+' && strncmp(line, "+++ ", 4) != 0 && count++ < LINES_QUOTED)
			quoted = must(arena_printf(arena, "%s %s", quoted,
						   line + 1 + strspn(line + 1, " \t")));
	*remedy = (struct remedy){
		.text = must(arena_printf(
			arena,
			"No patch is given, since it would %s. For this build alone, the change "
			"that worked reads:%s%s",
			harm, quoted, count > LINES_QUOTED ? " ..." : ""))};
}

static void review_patch(struct study *study, struct finding *finding)
{
	struct arena *arena = &study->explanation->arena;
	struct remedy *remedy = &finding->remedy;
	struct review review = {study, .finding = finding};

	remedy->patch.is_reviewed = true;
	if (remedy->patch.expands_macro)
		review.harm = "replace a macro with its present value";
	else
		try_other_builds(&review);
	if (review.harm) {
		withdraw(finding, review.harm, arena);
	} else if (review.untried) {
		remedy->verified = false;
		remedy->text = must(arena_printf(
			arena, "%s It could not be tried on another build of this source, with %s.",
			remedy->text, review.untried));
	}
	map_free(&review.variants);
	map_free(&review.kernels);
}

void review_patches(struct study *study, const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct patch *patch = &findings->items[i]->remedy.patch;

		if (patch->diff && !patch->is_reviewed)
			review_patch(study, findings->items[i]);
	}
}
