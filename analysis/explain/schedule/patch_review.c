/*
 * Groups the builds that a patch would change. For each kernel of each group, one launch is
 * executed with the patch.
 */
#include "analysis/explain/schedule/patch_review.h"

#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/program/build_source.h"
#include "lib/program/program.h"

/* Builds that compile the same text with the same flags. */
struct build_group {
	const char *flags;
	bool is_own, was_tried;
};

struct review {
	struct explainer *explainer;
	struct finding *finding;
	/*
	 * Each struct build_group, by a digest of text and flags; and the set of kernels already
	 * seen.
	 */
	struct map groups, kernels;
	/* The first launch of each kernel in the other groups. */
	struct group_launch {
		uint64_t number;
		const struct build_group *group;
	} * launches;
	size_t launch_count;
};

/*
 * Applications often put generated lines around a kernel, so the patch also applies to any text
 * that has the kernel's name and the changed lines. The result has no data if the patch does not
 * apply.
 */
static struct bytes apply_to_text(struct patched_text patched, const char *kernel,
				  struct bytes text, struct arena *arena)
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
	/*
	 * Keeps at least one whole line, so that there is something to search for even with a pure
	 * insertion.
	 */
	size_t rest = patched.before.size - head;
	tail = MIN(tail, rest ? rest - 1 : 0);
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

static struct bytes apply_patch(const struct finding *finding, struct bytes text,
				struct arena *arena)
{
	const struct patch *patch = &finding->remedy.patch;
	struct bytes patched = {0};

	for (size_t i = 0; i < patch->text_count && !patched.data; i++)
		patched = apply_to_text(patch->texts[i], finding->kernel, text, arena);
	return patched;
}

static bool is_affected(const struct finding *finding, const struct build *build)
{
	SCOPED_ARENA(arena);

	if (build->form != FORM_SOURCE || build->status)
		return false;
	for (size_t i = 0; i < build->input_count; i++)
		if (apply_patch(finding, build->inputs[i].data, &arena).data)
			return true;
	return apply_patch(finding, build_source(build), &arena).data;
}

/* NULL if the patch leaves the build alone. */
static struct build_group *group_of_build(struct review *review, const struct build *build)
{
	struct reader *reader = review->explainer->reader;
	struct arena *arena = &review->groups.arena;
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

	struct build_group *group = MAP_GET(&review->groups, key, struct build_group);
	group->flags = *options ? options : "no flags";
	return group;
}

/* Finds the groups of the builds that make up a kernel's program, and returns their number. */
static size_t groups_of_kernel(struct review *review, uint64_t kernel_id,
			       struct build_group *groups[MAX_PROGRAM_BUILDS])
{
	struct error ignored;
	const struct kernel *kernel = reader_kernel(review->explainer->reader, kernel_id, &ignored);
	struct program program;
	size_t count = 0;

	if (!kernel || program_of_kernel(&program, review->explainer->reader, kernel, &ignored) < 0)
		return 0;
	for (size_t i = 0; i < program.count; i++) {
		struct build_group *group = group_of_build(review, program.builds[i]);

		if (group)
			groups[count++] = group;
	}
	return count;
}

static struct variation patched_variation(const struct finding *finding,
					  const struct launch_analysis *analysis)
{
	struct program_texts texts = {0};

	for (size_t i = 0; i < analysis->texts.count; i++) {
		struct program_text text = analysis->texts.items[i];

		text.bytes = apply_patch(finding, text.bytes, analysis->scratch);
		if (text.bytes.data)
			*APPEND(analysis->scratch, texts.items, texts.count) = text;
	}
	return (struct variation){.texts = texts};
}

static bool misses_barrier(const struct oclgrind_run *oclgrind)
{
	return oclgrind_find_report(oclgrind, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
}

/* If the sides differ, the patch may change a result by rounding, or to the other side's. */
static bool is_acceptable(const struct launch_analysis *analysis, size_t side,
			  const struct byte_source *patched)
{
	const struct byte_source *own = analysis->sides[side].outputs;
	const struct byte_source *other = analysis->sides[opposite_side(side)].outputs;

	if (!analysis->difference)
		return analysis_agreement(analysis, own, patched) >= AGREEMENT_TOLERANCE;
	return !difference_is_beyond_rounding(analysis_difference(analysis, own, patched)) ||
	       !difference_is_beyond_rounding(analysis_difference(analysis, other, patched));
}

static enum review_outcome try_patch(const struct launch_analysis *analysis,
				     const struct finding *finding)
{
	struct variation variation = patched_variation(finding, analysis);
	/* The other build may have the same fault, and its results should then change. */
	bool mends_fault = cause_infos[finding->cause].blame == BLAME_PROGRAM;

	if (finding->cause == CAUSE_DATA_RACE && !analysis_oclgrind_run(analysis)->reason &&
	    !misses_barrier(analysis_oclgrind_run(analysis))) {
		struct oclgrind_run patched = oclgrind_rerun(analysis, &variation);

		if (misses_barrier(&patched))
			return REVIEW_SPLITS_BARRIER;
	}
	for (size_t i = 0; i < SIDE_COUNT; i++) {
		const struct side_result *side = &analysis->sides[i];

		if (!side->setup.target || !side->outputs)
			continue;

		const struct byte_source *outputs =
			analysis_outputs(analysis, &side->setup, &variation);
		if (!outputs)
			return REVIEW_BREAKS;
		if (!mends_fault && !is_acceptable(analysis, i, outputs))
			return REVIEW_CHANGES_RESULTS;
	}
	return REVIEW_PASSED;
}

/* The worst outcome stands. */
static void set_outcome(struct review *review, enum review_outcome outcome, uint64_t launch,
			const struct build_group *group)
{
	if (outcome > review->finding->review.outcome)
		review->finding->review = (struct patch_review){
			outcome, launch,
			must(arena_strdup(&review->explainer->explanation->arena, group->flags))};
}

static void try_launch(struct review *review, uint64_t number, const struct build_group *group)
{
	SCOPED_ARENA(arena);
	struct explainer *explainer = review->explainer;
	struct command command;
	struct launch_analysis analysis;

	if (!explainer_can_continue(explainer) ||
	    !explainer_read_launch(explainer, number, &command, &arena)) {
		set_outcome(review, REVIEW_UNTRIED, number, group);
		return;
	}

	bool can_run = !analysis_open(&analysis, explainer, &command) &&
		       analysis_compare(&analysis, analysis.scratch).outputs;
	enum review_outcome outcome =
		can_run ? try_patch(&analysis, review->finding) : REVIEW_UNTRIED;

	set_outcome(review, explainer_can_continue(explainer) ? outcome : REVIEW_UNTRIED, number,
		    group);
	analysis_close(&analysis);
}

static int visit_launch(void *context, const struct launch_entry *launch)
{
	struct review *review = context;
	struct build_group *groups[MAX_PROGRAM_BUILDS], *other = NULL;
	struct error ignored;

	if (!MAP_MARK(&review->kernels, launch->kernel))
		return 0;
	for (size_t i = groups_of_kernel(review, launch->kernel, groups); i--;) {
		groups[i]->was_tried = true;
		if (!groups[i]->is_own)
			other = groups[i];
	}
	if (!other)
		return 0;

	/* Some applications make a new kernel object for each launch. */
	struct digest key = digest_of(&other, sizeof other);
	digest_fold_text(&key,
			 reader_kernel(review->explainer->reader, launch->kernel, &ignored)->name);
	if (MAP_MARK(&review->kernels, key))
		*APPEND(&review->kernels.arena, review->launches, review->launch_count) =
			(struct group_launch){launch->number, other};
	return 0;
}

static void try_other_builds(struct review *review)
{
	SCOPED_ARENA(arena);
	struct reader *reader = review->explainer->reader;
	struct build_group *own[MAX_PROGRAM_BUILDS];
	struct command command;
	struct error ignored;
	bool has_others = false;

	if (!explainer_read_launch(review->explainer, (uint64_t)review->finding->launch, &command,
				   &arena))
		return;
	for (size_t i = groups_of_kernel(review, command.launch.kernel, own); i--;)
		own[i]->is_own = own[i]->was_tried = true;
	for (uint64_t id = 0; reader_next_id(reader, RECORD_BUILD, &id, &ignored) > 0;) {
		const struct build_group *group =
			group_of_build(review, reader_build(reader, id, &ignored));

		has_others |= group && !group->is_own;
	}
	if (has_others)
		reader_scan_launches(reader, visit_launch, review, &ignored);
	for (size_t i = 0;
	     i < review->launch_count && review->finding->review.outcome <= REVIEW_UNTRIED; i++)
		try_launch(review, review->launches[i].number, review->launches[i].group);
	for (const struct build_group *at = map_first(&review->groups); at; at = map_next(at))
		if (!at->was_tried)
			set_outcome(review, REVIEW_UNTRIED, 0, at);
}

static void review_patch(struct explainer *explainer, struct finding *finding)
{
	struct review review = {explainer, .finding = finding};

	if (finding->remedy.patch.expands_macro) {
		finding->review.outcome = REVIEW_EXPANDS_MACRO;
		return;
	}
	finding->review.outcome = REVIEW_PASSED;
	try_other_builds(&review);
	map_free(&review.groups);
	map_free(&review.kernels);
}

void review_patches(struct explainer *explainer, const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = findings->items[i];

		if (finding->remedy.patch.diff && finding->review.outcome == REVIEW_PENDING)
			review_patch(explainer, finding);
	}
}
