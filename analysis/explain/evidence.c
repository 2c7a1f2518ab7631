/* How experiments record what they find. launch_analysis.h declares these functions. */
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#include "analysis/explain/observe/launch_analysis.h"

static const char *analysis_vprintf(struct launch_analysis *analysis, const char *format,
				    va_list args)
{
	char text[1024];

	vsnprintf(text, sizeof text, format, args);
	return must(arena_strdup(analysis->result_arena, text));
}

/* Formats the calling function's variable arguments into a new variable `text`. */
#define FORMAT_ARGUMENTS(analysis, format) \
	va_list args; \
	va_start(args, format); \
	const char *text = analysis_vprintf(analysis, format, args); \
	va_end(args)

const char *analysis_printf(struct launch_analysis *analysis, const char *format, ...)
{
	FORMAT_ARGUMENTS(analysis, format);
	return text;
}

const char *capitalised(struct launch_analysis *analysis, const char *text)
{
	return *text ? analysis_printf(analysis, "%c%s", toupper((unsigned char)*text), text + 1)
		     : text;
}

struct finding *add_latent_finding(struct launch_analysis *analysis, enum cause cause,
				   const char *summary)
{
	struct finding *finding = must(arena_alloc(analysis->result_arena, 1, sizeof *finding));

	*finding = (struct finding){
		cause,
		analysis->launch.command.launch.number,
		analysis->launch.kernel->name,
		summary,
		.is_latent = true,
		.sides_agree = !analysis->difference && !analysis->sides[OTHER].reason,
		.sides = {analysis->sides[REFERENCE].name, analysis->sides[OTHER].name},
		.launches = 1,
	};
	findings_append(&analysis->findings, finding, &analysis->scratch);
	return finding;
}

struct finding *add_finding(struct launch_analysis *analysis, enum cause cause, const char *summary)
{
	struct finding *finding = add_latent_finding(analysis, cause, summary);

	finding->is_latent = false;
	finding->difference = analysis->difference;
	analysis->is_explained = true;
	return finding;
}

bool analysis_has_fault(const struct launch_analysis *analysis)
{
	for (size_t i = 0; i < analysis->findings.count; i++)
		if (analysis->findings.items[i]->cause <= CAUSE_UNINITIALIZED_MEMORY)
			return true;
	return false;
}

void add_evidence(struct launch_analysis *analysis, struct finding *finding, const char *format,
		  ...)
{
	FORMAT_ARGUMENTS(analysis, format);
	string_set_add(&finding->evidence, text, analysis->result_arena);
}

void add_ruled_out(struct launch_analysis *analysis, const char *format, ...)
{
	FORMAT_ARGUMENTS(analysis, format);
	string_set_add(&analysis->ruled_out, text, &analysis->scratch);
}

void add_ruled_out_as_evidence(struct launch_analysis *analysis, struct finding *finding)
{
	for (size_t i = 0; i < analysis->ruled_out.count; i++)
		string_set_add(&finding->evidence, analysis->ruled_out.items[i],
			       analysis->result_arena);
}

static bool is_noted(const struct notes *notes, const char *start, const char *text)
{
	for (size_t i = 0; i < notes->count; i++)
		if (strncmp(notes->items[i], start, strlen(start)) == 0 &&
		    strstr(notes->items[i], text))
			return true;
	return false;
}

/* The note names the launch, since kernels of different programs may share a name. */
void note_possible_ub(struct launch_analysis *analysis, const char *text)
{
	struct notes *notes = &analysis->explainer->explanation->notes;
	const char *start = analysis_printf(analysis, "%s, launch ", analysis->launch.kernel->name);

	if (!analysis->possible_ub)
		analysis->possible_ub = text;
	if (!is_noted(notes, start, text))
		notes_add(notes, "%s%" PRId64 ": %s", start, analysis->launch.command.launch.number,
			  text);
}

void note_skipped(struct launch_analysis *analysis, const char *what, const char *reason)
{
	/* Running out of time is reported once, not for each experiment that it prevented. */
	if (runner_time_left(analysis->runner))
		notes_add(&analysis->explainer->explanation->gaps, "%s of %s: %s", what,
			  analysis->launch.kernel->name, reason);
}
