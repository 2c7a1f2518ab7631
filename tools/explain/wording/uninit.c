/* uninitialized-memory, as far as it is private or local. */
#include "tools/explain/wording/oclgrind.h"

const char stale_local_title[] = "what an earlier kernel leaves in local memory";
const char private_contents_title[] = "other contents of private variables";
const char local_contents_title[] = "other contents of local memory";
const char uninit_variables_title[] = "which variable is uninitialised";

void say_stale_local(struct wording *wording, const struct stale_local_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "What an earlier kernel left in local memory does not matter on %s",
		    fact->device);
	else if (IS_YES(fact) && fact->unoptimised == ANSWER_NO)
		say(wording,
		    "On %s the result depends on stale local memory, which the unoptimised build "
		    "never reads",
		    fact->device);
	else if (IS_YES(fact))
		say(wording,
		    "On %s the result changes with what an earlier kernel left in local memory",
		    fact->device);
}

void say_private_contents(struct wording *wording, const struct private_contents_fact *fact)
{
	const struct oclgrind_report *report = reported_uninit(
		&known_oclgrind(wording->facts, PAIR_GIVEN, fact->fact.question.variant)->result);

	if (IS_YES(fact))
		say(wording, "The result changes when private variables start with other contents");
	else if (wording->finding && wording->finding->cause == CAUSE_UNINITIALIZED_MEMORY)
		say(wording, "The report goes when all private variables are given a value");
	else if (report)
		say(wording,
		    "Oclgrind sees an uninitialised value at %s, but no contents that were tried "
		    "change the result",
		    source_location_text(&report->entities->location, wording->arena));
}

void say_local_contents(struct wording *wording, const struct local_contents_fact *fact)
{
	if (IS_YES(fact))
		say(wording, "On %s the result changes with the initial contents of local memory",
		    fact->device);
	else if (IS_NO(fact))
		say(wording, "The initial contents of local memory do not matter on %s",
		    fact->device);
}

void say_uninit_variables(struct wording *wording, const struct uninit_variables_fact *fact)
{
	for (size_t i = 0; i < fact->count; i++)
		say(wording, "The declaration of %s, at %s, %s", fact->variables[i].name,
		    source_location_text(&fact->variables[i].declaration, wording->arena),
		    fact->variables[i].reads_itself ? "initialises it from itself"
						    : "gives it no value");
}

static void name_variables(struct wording *wording, const struct uninit_variables_fact *named,
			   bool is_local)
{
	struct string_set names = {0};

	for (size_t i = 0; i < named->count; i++)
		string_set_add(&names,
			       phrase(wording, "%s (%s)", named->variables[i].name,
				      source_location_text(&named->variables[i].declaration,
							   wording->arena)),
			       wording->arena);

	const char *list = string_set_join(&names, wording->arena);
	if (is_local)
		wording->summary = phrase(
			wording, "The kernel uses local memory that it has not set, in %s.", list);
	else
		wording->summary = phrase(wording, "The kernel uses %s before setting %s.", list,
					  names.count > 1 ? "them" : "it");
	if (named->count && named->variables->reads_itself)
		wording->remedy =
			"Rename the variable: within its own initialiser, it already hides "
			"any other of that name.";
	else if (named->remedy.is_verified)
		wording->remedy = phrase(
			wording,
			"Set the right value first, which may not be this patch's zero. With the "
			"patch, earlier contents of %s memory change nothing.",
			is_local ? "local" : "private");
}

void word_uninitialized_memory(struct wording *wording, const struct finding *finding)
{
	bool is_local = finding->form == UNINIT_LOCAL;

	/* The fact about buffers words its own findings. */
	if (finding->form != UNINIT_PRIVATE && !is_local)
		return;
	wording->summary = phrase(wording, "The kernel uses %s that it has not set.",
				  is_local ? "local memory" : "a private variable");
	wording->remedy = is_local ? "Let the work-group set every element that it reads, and then "
				     "wait at a barrier."
				   : "Give the variable a value before it is used.";
	for (size_t i = 0; i < finding->evidence.count; i++) {
		const struct fact *fact = finding->evidence.items[i];

		if (fact->question.kind == QUESTION_OCLGRIND)
			say_oclgrind_report(
				wording,
				reported_uninit(&((const struct oclgrind_fact *)fact)->result));
		if (fact->question.kind == QUESTION_UNINIT_VARIABLES)
			name_variables(wording, (const struct uninit_variables_fact *)fact,
				       is_local);
	}
}
