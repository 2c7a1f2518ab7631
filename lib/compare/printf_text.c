#include "lib/compare/printf_text.h"

#include "lib/util/child.h"
#include "lib/util/text_buffer.h"

/* The least CL_DEVICE_PRINTF_BUFFER_SIZE of the full profile. A device may drop what exceeds it. */
#define MIN_PRINTF_BUFFER MIB(1)
#define MAX_QUOTE_LENGTH 400
#define CUT_MARK "\n[cldiverge: the rest of the text was dropped]\n"

static size_t line_length(const char *at, const char *end)
{
	const char *newline = memchr(at, '\n', (size_t)(end - at));

	return (size_t)((newline ? newline + 1 : end) - at);
}

const char *printed_text(struct bytes output, struct arena *arena)
{
	if (!output.size)
		return NULL;

	const char *bytes = output.data;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (size_t i = 0; i < output.size; i++)
		if (bytes[i])
			putc(bytes[i], out);
		else
			fputs("\\x00", out);
	if (output.size >= CHILD_STDOUT_KEPT)
		fputs(CUT_MARK, out);
	return text_buffer_close(&buffer, arena).data;
}

/*
 * Finds the lines of one side that the other side lacks. With `in_order`, a line must also be at
 * the same position.
 */
static void find_lone_lines(const char *const texts[2], int side, bool in_order,
			    struct text_difference *found, struct arena *arena)
{
	const char *other = texts[!side], *other_end = strchr(other, '\0');
	const char *line = texts[side], *end = strchr(line, '\0');
	struct map unmatched = {0};

	for (size_t length; !in_order && other < other_end; other += length) {
		length = line_length(other, other_end);
		++*(size_t *)map_get(&unmatched, other, length, sizeof(size_t));
	}
	for (size_t length; line < end; line += length, other += line_length(other, other_end)) {
		length = line_length(line, end);
		found->lines[side]++;

		size_t *left = map_find(&unmatched, line, length);
		if (left && *left) {
			--*left;
			continue;
		}
		if (line_length(other, other_end) == length && memcmp(line, other, length) == 0)
			continue;
		if (!found->lone_lines[side])
			found->first[side] = must(arena_copy(
				arena, line, MIN(strcspn(line, "\n"), MAX_QUOTE_LENGTH)));
		found->lone_lines[side]++;
	}
	map_free(&unmatched);
}

/* Returns NULL if the texts have the same lines. */
static const struct text_difference *compare_texts(const char *const texts[2], bool in_order,
						   struct arena *arena)
{
	struct text_difference found = {0};

	if (strcmp(texts[0], texts[1]) == 0)
		return NULL;
	find_lone_lines(texts, 0, in_order, &found, arena);
	find_lone_lines(texts, 1, in_order, &found, arena);
	return found.lone_lines[0] || found.lone_lines[1]
		       ? must(arena_copy(arena, &found, sizeof found))
		       : NULL;
}

/* Whether each byte, except those of `ignored`, occurs equally often in both texts. */
static bool have_same_bytes(const char *const texts[2], const char *ignored)
{
	int64_t surplus[UINT8_MAX + 1] = {0};

	for (int side = 0; side < 2; side++)
		for (const char *at = texts[side]; *at; at++)
			surplus[(uint8_t)*at] += side ? 1 : -1;
	for (int byte = 1; byte <= UINT8_MAX; byte++)
		if (surplus[byte] && !strchr(ignored, byte))
			return false;
	return true;
}

static bool is_one_work_item(const struct launch *range)
{
	return range->global[0] <= 1 && range->global[1] <= 1 && range->global[2] <= 1;
}

/* Whether the texts may differ only in how work-items interleaved the parts of their lines. */
static bool may_be_interleaved(const char *const texts[2], const struct launch *range, int traits)
{
	return !is_one_work_item(range) && traits & PRINTF_SPLITS_LINES &&
	       have_same_bytes(texts, "");
}

bool text_varies(const char *first, const char *second, const struct launch *range, int traits)
{
	SCOPED_ARENA(arena);
	const char *const texts[] = {first ? first : "", second ? second : ""};

	return compare_texts(texts, is_one_work_item(range), &arena) &&
	       !may_be_interleaved(texts, range, traits);
}

static bool recorded_text_varies(const struct text_comparison *comparison, const char *recorded)
{
	SCOPED_ARENA(arena);
	const char *again = NULL;

	return !comparison->run_recorded(comparison->context, &again, &arena) &&
	       text_varies(recorded, again, comparison->range, comparison->recorded->traits);
}

/* Returns why the differing texts prove no divergence, or NULL if they do. */
static const char *inconclusive_reason(const struct compare_options *options,
				       const struct text_comparison *comparison,
				       const char *const texts[2],
				       const struct text_difference *found)
{
	if (may_be_interleaved(texts, comparison->range, comparison->recorded->traits))
		return "it prints the same characters in another order, as work-items may if they "
		       "print parts of lines";
	if (comparison->recorded->may_print_addresses &&
	    have_same_bytes(texts, "0123456789abcdefABCDEFx "))
		return "it may print addresses, which differ from run to run";
	if (tolerance_is_given(&options->tolerance) && have_same_bytes(texts, "0123456789+-.eE "))
		return "it prints other numbers, and a tolerance cannot be applied to text";
	if (*texts[0] && *texts[1] && found->lines[0] != found->lines[1] &&
	    MAX(strlen(texts[0]), strlen(texts[1])) > MIN_PRINTF_BUFFER)
		return "it prints more than a device has to keep";
	if (comparison->repeats_recorded_side || recorded_text_varies(comparison, texts[0]))
		return "what it prints changes from run to run";
	return NULL;
}

static void add_difference(struct judgement *judgement, const struct text_difference *found,
			   const char *reason, struct arena *arena)
{
	struct difference difference = {
		.typed_arg = {ARGUMENT_PRINTED_TEXT, "printf", "", .type = type_byte()},
		.verdict = reason ? VERDICT_SKIPPED : VERDICT_DIVERGED,
		.comparison = {.type = type_byte(),
			       .elements = MAX(found->lines[0], found->lines[1]),
			       .differing_exact = MAX(found->lone_lines[0], found->lone_lines[1])},
		.text = found,
	};

	judgement_add(judgement, &difference,
		      reason ? must(arena_printf(arena, "%s" IGNORE_PRINTF_HINT, reason)) : NULL,
		      arena);
	judgement_sort(judgement);
}

/* Sets *text to what the recorded side prints. Returns NULL, or why that is not known. */
static const char *obtain_recorded_text(const struct text_comparison *comparison, const char **text,
					struct arena *arena)
{
	if (!comparison->recorded->program_may_print)
		return NULL;
	if (!comparison->has_recording_device)
		return "a capture holds no text, and the recording device is absent";

	const char *reason = comparison->run_recorded(comparison->context, text, arena);
	if (reason)
		return must(arena_printf(arena, "the recorded side does not run: %s", reason));
	return *text && strstr(*text, CUT_MARK) ? "the text is too long" : NULL;
}

void compare_printed_text(const struct compare_options *options,
			  const struct text_comparison *comparison, struct judgement *judgement,
			  struct arena *arena)
{
	SCOPED_ARENA(scratch);
	const char *recorded = NULL;

	if (!comparison->text && !comparison->varies &&
	    (!comparison->recorded->traits || comparison->repeats_recorded_side))
		return;

	const char *reason = comparison->varies
				     ? "the text changes from run to run"
				     : obtain_recorded_text(comparison, &recorded, &scratch);
	if (reason) {
		judgement->verdict = VERDICT_SKIPPED;
		judgement->reason = must(arena_printf(
			arena, "what it prints cannot be compared: %s" IGNORE_PRINTF_HINT, reason));
		return;
	}

	const char *const texts[] = {recorded ? recorded : "",
				     comparison->text ? comparison->text : ""};
	const struct text_difference *found =
		compare_texts(texts, is_one_work_item(comparison->range), arena);
	if (found && !(comparison->repeats_recorded_side &&
		       may_be_interleaved(texts, comparison->range, comparison->recorded->traits)))
		add_difference(judgement, found,
			       inconclusive_reason(options, comparison, texts, found), arena);
}
