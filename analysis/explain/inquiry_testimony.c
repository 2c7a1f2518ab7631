/* What experiments have to say. */
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#include "analysis/explain/inquiry.h"

static const char *vphrase(struct inquiry *inquiry, const char *format, va_list args)
{
	char text[1024];

	vsnprintf(text, sizeof text, format, args);
	return must(arena_strdup(inquiry->keep, text));
}

/* Declares `text`. */
#define PHRASE_FROM_ARGUMENTS(inquiry, format) \
	va_list args; \
	va_start(args, format); \
	const char *text = vphrase(inquiry, format, args); \
	va_end(args)

const char *phrase(struct inquiry *inquiry, const char *format, ...)
{
	PHRASE_FROM_ARGUMENTS(inquiry, format);
	return text;
}

const char *capitalised(struct inquiry *inquiry, const char *text)
{
	return *text ? phrase(inquiry, "%c%s", toupper((unsigned char)*text), text + 1) : text;
}

struct finding *conclude_latent(struct inquiry *inquiry, enum cause cause, const char *verdict)
{
	struct finding *finding = must(arena_alloc(inquiry->keep, 1, sizeof *finding));

	*finding = (struct finding){
		cause,
		inquiry->specimen.command.launch.number,
		inquiry->specimen.kernel->name,
		verdict,
		.is_latent = true,
		.is_incidental = !inquiry->difference && !inquiry->parties[OTHER].failure,
		.sides = {inquiry->parties[REFERENCE].name, inquiry->parties[OTHER].name},
		.launches = 1,
	};
	findings_append(&inquiry->findings, finding, &inquiry->scratch);
	return finding;
}

struct finding *conclude(struct inquiry *inquiry, enum cause cause, const char *verdict)
{
	struct finding *finding = conclude_latent(inquiry, cause, verdict);

	finding->is_latent = false;
	finding->difference = inquiry->difference;
	inquiry->is_settled = true;
	return finding;
}

bool inquiry_has_fault(const struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->findings.count; i++)
		if (inquiry->findings.items[i]->cause <= CAUSE_UNINITIALIZED_MEMORY)
			return true;
	return false;
}

void testify(struct inquiry *inquiry, struct finding *finding, const char *format, ...)
{
	PHRASE_FROM_ARGUMENTS(inquiry, format);
	sentences_add(&finding->evidence, text, inquiry->keep);
}

void exclude(struct inquiry *inquiry, const char *format, ...)
{
	PHRASE_FROM_ARGUMENTS(inquiry, format);
	sentences_add(&inquiry->excluded, text, &inquiry->scratch);
}

void testify_exclusions(struct inquiry *inquiry, struct finding *finding)
{
	for (size_t i = 0; i < inquiry->excluded.count; i++)
		sentences_add(&finding->evidence, inquiry->excluded.items[i], inquiry->keep);
}

static bool is_noted(const struct notes *notes, const char *start, const char *text)
{
	for (size_t i = 0; i < notes->count; i++)
		if (strncmp(notes->items[i], start, strlen(start)) == 0 &&
		    strstr(notes->items[i], text))
			return true;
	return false;
}

/* Programs share kernel names, so it takes a launch to say whose lines are meant. */
void raise_doubt(struct inquiry *inquiry, const char *text)
{
	struct notes *notes = &inquiry->study->explanation->notes;
	const char *start = phrase(inquiry, "%s, launch ", inquiry->specimen.kernel->name);

	if (!inquiry->doubt)
		inquiry->doubt = text;
	if (!is_noted(notes, start, text))
		notes_add(notes, "%s%" PRId64 ": %s", start,
			  inquiry->specimen.command.launch.number, text);
}

void admit_gap(struct inquiry *inquiry, const char *what, const char *why)
{
	/* That the time ran out is said once, for all that it kept from being done. */
	if (lab_time_left(inquiry->lab))
		notes_add(&inquiry->study->explanation->gaps, "%s of %s: %s", what,
			  inquiry->specimen.kernel->name, why);
}
