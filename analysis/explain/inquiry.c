#include "analysis/explain/inquiry.h"

#include <inttypes.h>

#include "replay/runner/build/untested.h"
#include "replay/runner/context.h"
#include "replay/runner/plan/foreign.h"

/* What is left of a difference is negligible if it is this much smaller. */
#define NEGLIGIBLE 0.01
/* No rounding is negligible above this part of the peak. */
#define MOST_ROUNDING 1e-3

static const char *why_not_recorded(const struct command *command)
{
	if (command->state == STATE_FAILED)
		return "it failed in the application too";
	if (command->state == STATE_SKIPPED)
		return command->reason ? command->reason : "its memory was not recorded";
	for (size_t i = 0; i < command->access_count; i++)
		if (!content_known(&command->accesses[i].before))
			return "the capture does not have its inputs; record with --sync";
	return NULL;
}

static void name_parties(struct inquiry *inquiry, const struct target *other)
{
	const struct device *devices[PARTIES] = {inquiry->specimen.recorded, &other->device};
	const char *titles[PARTIES] = {device_title(devices[REFERENCE]),
				       device_title(devices[OTHER])};
	const char *roles[PARTIES] = {"the recording", inquiry->study->as_given.without_injected
							       ? "the build as asked"
							       : "the replay"};

	for (size_t i = 0; i < PARTIES; i++)
		if (strcmp(titles[REFERENCE], titles[OTHER]) != 0)
			inquiry->parties[i].name = titles[i];
		else if (strcmp(devices[REFERENCE]->driver_version,
				devices[OTHER]->driver_version) != 0)
			inquiry->parties[i].name =
				phrase(inquiry, "%s %s", titles[i], devices[i]->driver_version);
		else
			inquiry->parties[i].name = roles[i];
}

/* Only the user's --source can stand in for a binary whose source the capture lacks. */
static void choose_home(struct inquiry *inquiry)
{
	struct study *study = inquiry->study;
	const struct target *recorded = inquiry->parties[REFERENCE].setup.target,
			    *other = inquiry->parties[OTHER].setup.target;
	struct setup choices[] = {{recorded ? recorded : other, &study->recorded},
				  {other, &study->other}};

	inquiry->home.setup = choices[0];
	for (size_t i = 0; i < COUNT_OF(choices) && !inquiry->texts.count; i++) {
		const struct recipe *recipe =
			lab_recipe(inquiry->lab, &inquiry->specimen, &choices[i]);

		if (recipe && !recipe->obstacle)
			inquiry->texts = recipe_texts(recipe, &inquiry->scratch);
		if (inquiry->texts.count)
			inquiry->home.setup = choices[i];
	}
	inquiry->home.name = device_title(&inquiry->home.setup.target->device);
}

/* Whether it gives the recorded result with the variables as the build leaves them. */
static bool stands_alone(struct inquiry *inquiry)
{
	SCOPED_ARENA(arena);
	const struct party *reference = &inquiry->parties[REFERENCE];
	struct setup setup = {reference->setup.target, &inquiry->study->as_recorded};

	return inquiry_same(inquiry, reference->outputs,
			    inquiry_run(inquiry, &setup, NULL, &arena).outputs);
}

static const char *find_state(struct inquiry *inquiry, struct error *err)
{
	struct study *study = inquiry->study;
	const struct specimen *specimen = &inquiry->specimen;
	const struct build *build = reader_build(study->reader, specimen->kernel->build, err);
	const char *name = NULL;
	int known =
		build ? types_mutable_variable(lab_types(study->lab), build->id, &name, err) : -1;

	if (known < 0)
		return lab_fail(study->lab, err);
	inquiry->has_state = known ? name != NULL : build->globals_size > 0;
	if (inquiry->has_state && !study_is_first_of_build(study, &specimen->command) &&
	    !stands_alone(inquiry))
		return "its program-scope variables depend on earlier launches";
	return NULL;
}

const char *inquiry_open(struct inquiry *inquiry, struct study *study,
			 const struct command *command)
{
	struct specimen *specimen = &inquiry->specimen;
	const char *obstacle = why_not_recorded(command);
	const struct target *other;
	struct error err;

	*inquiry = (struct inquiry){study, study->lab, .keep = &study->explanation->arena};
	if (obstacle)
		return obstacle;
	if (lab_make_room(study->lab, command, &err) < 0 ||
	    supply_reach(&study->supply, command, study->lab, &err) < 0)
		return phrase(inquiry, "%s", err.text);
	if (specimen_load(specimen, study->reader, command, &err) < 0 ||
	    !(inquiry->signature = types_signature(lab_types(study->lab), command, &err)))
		return lab_fail(study->lab, &err);

	int foreign = has_only_foreign_pointers(command, lab_types(study->lab), &err);
	if (foreign)
		return foreign < 0 ? lab_fail(study->lab, &err) : FOREIGN_POINTER_REASON;
	if (!(other = study_other_target(study, specimen->recorded, &err)))
		return phrase(inquiry, "%s", err.text);
	inquiry->parties[REFERENCE] = (struct party){
		.setup = {study_recorded_target(study, specimen->recorded), &study->recorded},
		.outputs = command->doubt ? NULL : specimen->outputs,
		.failure = specimen->outputs ? command->doubt : "the capture has no result for it"};
	inquiry->parties[OTHER].setup = (struct setup){other, &study->other};
	name_parties(inquiry, other);
	choose_home(inquiry);

	const struct recipe *recipe =
		lab_recipe(study->lab, specimen, &(struct setup){other, &study->as_given});
	if (recipe && !recipe->obstacle)
		types_set_recipe(lab_types(study->lab), recipe);
	return find_state(inquiry, &err);
}

void inquiry_close(struct inquiry *inquiry)
{
	lab_move_on(inquiry->lab);
	specimen_free(&inquiry->specimen);
	arena_free(&inquiry->scratch);
}

struct lab_result inquiry_run(struct inquiry *inquiry, const struct setup *setup,
			      const struct variation *given, struct arena *arena)
{
	struct variation variation = given ? *given : (struct variation){0};

	variation.is_isolated |= inquiry->has_state;
	return lab_run(inquiry->lab, &inquiry->specimen, setup, &variation, arena);
}

const struct byte_source *inquiry_outputs(struct inquiry *inquiry, const struct setup *setup,
					  const struct variation *variation)
{
	return inquiry_run(inquiry, setup, variation, &inquiry->scratch).outputs;
}

static struct difference *worst_of(const struct judgement *judgement)
{
	return judgement->verdict == VERDICT_DIVERGED ? judgement->differences : NULL;
}

struct lab_result inquiry_compare(struct inquiry *inquiry, struct arena *arena)
{
	struct study *study = inquiry->study;
	struct party *other = &inquiry->parties[OTHER];
	struct setup setup = {other->setup.target, &study->as_given};
	struct lab_result result = inquiry_run(inquiry, &setup, NULL, &inquiry->scratch);
	struct judgement judgement = {0};
	struct error err;

	other->outputs = result.outputs;
	other->failure = result.failure;
	if (result.outputs && inquiry->parties[REFERENCE].outputs &&
	    judge_launch(study->settings.judge, lab_types(study->lab), &inquiry->specimen.command,
			 result.outputs, &judgement, arena, &err) < 0)
		lab_fail(study->lab, &err);
	if (judgement.verdict == VERDICT_SKIPPED)
		inquiry->parties[REFERENCE].failure = phrase(inquiry, "%s", judgement.reason);

	const char *doubt = judgement.verdict == VERDICT_DIVERGED
				    ? context_doubt(study->reader, &inquiry->specimen.command,
						    &setup.target->device, &inquiry->scratch)
				    : NULL;
	if (doubt)
		inquiry->parties[REFERENCE].failure = phrase(inquiry, "%s", doubt);
	inquiry->difference = doubt ? NULL : worst_of(&judgement);

	const struct recipe *recipe = lab_recipe(inquiry->lab, &inquiry->specimen, &setup);
	if (recipe && recipe->untested && !inquiry->difference &&
	    !inquiry->parties[REFERENCE].failure)
		inquiry->parties[REFERENCE].failure =
			phrase(inquiry, UNTESTED_MATCH, recipe->untested);
	return result;
}

void inquiry_narrow(struct inquiry *inquiry, struct setup setup, const struct byte_source *outputs)
{
	struct party *other = &inquiry->parties[OTHER];
	const char *expected = inquiry->difference ? inquiry->difference->expected : NULL;
	struct difference *difference =
		inquiry_difference(inquiry, inquiry->parties[REFERENCE].outputs, outputs);

	*other = (struct party){other->name, setup, .outputs = outputs};
	if (difference)
		difference->expected = expected;
	inquiry->difference = difference;
	inquiry->is_settled = !inquiry->difference;
	inquiry->ranges[OTHER] = NULL;
	inquiry->analysis = NULL;
}

struct difference *inquiry_difference(struct inquiry *inquiry, const struct byte_source *a,
				      const struct byte_source *b)
{
	if (!a || !b)
		return NULL;

	struct judgement judgement =
		lab_judge(inquiry->lab, &inquiry->specimen, a, b, inquiry->keep);
	return worst_of(&judgement);
}

enum nearness inquiry_nearness(struct inquiry *inquiry, const struct byte_source *a,
			       const struct byte_source *b)
{
	SCOPED_ARENA(arena);

	if (!a || !b)
		return FAR;

	struct judgement judgement = lab_judge(inquiry->lab, &inquiry->specimen, a, b, &arena);
	if (judgement.verdict != VERDICT_DIVERGED)
		return judgement.verdict == VERDICT_IDENTICAL ? SAME
		       : judgement.verdict == VERDICT_CLOSE   ? AGREED
							      : FAR;

	double left = difference_size(judgement.differences);
	if (!inquiry->difference)
		return difference_is_large(judgement.differences) ? FAR : NEAR;
	return difference_is_large(inquiry->difference) && left < MOST_ROUNDING &&
			       left <= NEGLIGIBLE * difference_size(inquiry->difference)
		       ? NEAR
		       : FAR;
}

bool inquiry_same(struct inquiry *inquiry, const struct byte_source *a, const struct byte_source *b)
{
	return lab_same(inquiry->lab, &inquiry->specimen, a, b);
}

const char *nearness_text(enum nearness nearness)
{
	static const char *const texts[] = {
		[FAR] = "differ",
		[NEAR] = "agree but for rounding",
		[AGREED] = "agree within the tolerance",
		[SAME] = "agree bit for bit",
	};

	return texts[nearness];
}

static const struct recipe *find_recipe(const struct recipe *recipe, uint64_t build)
{
	for (size_t i = 0; i < recipe->object_count; i++) {
		const struct recipe *found = find_recipe(recipe->objects[i], build);

		if (found)
			return found;
	}
	return recipe->form != FORM_LINKED && (!build || recipe->used->id == build) ? recipe : NULL;
}

struct flags inquiry_flags(struct inquiry *inquiry, const struct setup *setup)
{
	const struct recipe *program = lab_recipe(inquiry->lab, &inquiry->specimen, setup);
	const struct recipe *recipe =
		program ? find_recipe(program, inquiry->signature->build) : NULL;

	if (program && !recipe)
		recipe = find_recipe(program, 0);
	return recipe ? recipe->flags : (struct flags){0};
}

const char *inquiry_build_log(struct inquiry *inquiry, size_t party)
{
	const struct recipe *recipe =
		lab_recipe(inquiry->lab, &inquiry->specimen, &inquiry->parties[OTHER].setup);
	const char *log = !recipe	       ? NULL
			  : party == REFERENCE ? recipe->used->log
					       : lab_build_log(inquiry->lab, recipe);

	return log && strstr(log, "warning") ? log : NULL;
}

const char *inquiry_argument(struct inquiry *inquiry, uint64_t access)
{
	const struct command *command = &inquiry->specimen.command;

	for (size_t i = 0; i < command->argument_count; i++) {
		const char *name = inquiry->signature->parameters[i].name;

		if (command->arguments[i].memory && command->arguments[i].access == access)
			return *name ? phrase(inquiry, "argument %zu (%s)", i, name)
				     : phrase(inquiry, "argument %zu", i);
	}
	return phrase(inquiry, "memory %" PRIu64, command->accesses[access].memory);
}
