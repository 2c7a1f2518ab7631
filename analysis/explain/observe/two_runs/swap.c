#include "analysis/explain/observe/two_runs/swap.h"

#include "analysis/explain/observe/source_search.h"
#include "lib/util/text_buffer.h"

struct edit_list {
	struct line_edit *items;
	size_t count;
	/* By run: the number of the next line, and the changed lines since the last common one. */
	uint64_t next[RUNS];
	struct pending_lines {
		const char **items;
		size_t count;
	} pending[RUNS];
	struct arena *arena;
};

static void add_edit(struct edit_list *list, size_t from, const size_t counts[RUNS])
{
	struct line_edit *edit = APPEND(list->arena, list->items, list->count);

	for (unsigned run = 0; run < RUNS; run++) {
		struct text_buffer buffer;
		FILE *out = text_buffer_open(&buffer);

		for (size_t i = 0; i < counts[run]; i++)
			fprintf(out, "%s\n", list->pending[run].items[from + i]);
		edit->texts[run] = text_buffer_close(&buffer, list->arena).data;
		edit->first[run] = list->next[run];
		edit->count[run] = counts[run];
		list->next[run] += counts[run];
	}
}

static void flush_pending(struct edit_list *list)
{
	size_t counts[RUNS] = {list->pending[RUN_A].count, list->pending[RUN_B].count};

	if (counts[RUN_A] != counts[RUN_B])
		add_edit(list, 0, counts);
	else
		for (size_t i = 0; i < counts[RUN_A]; i++)
			add_edit(list, i, (size_t[]){1, 1});
	memset(list->pending, 0, sizeof list->pending);
}

/* In "@@ -3,0 +4,2 @@", a range without lines is given by the line before it. */
static uint64_t hunk_start(const char *header, char sign)
{
	char *end;
	uint64_t start = strtoull(strchr(header, sign) + 1, &end, 10);

	return strncmp(end, ",0 ", 3) == 0 ? start + 1 : start;
}

struct line_edit *line_edits_of(struct bytes hunks, size_t *count, struct arena *arena)
{
	struct edit_list list = {.arena = arena};
	const char *at = hunks.data, *end = at + hunks.size;

	while (at < end) {
		const char *line_break = memchr(at, '\n', (size_t)(end - at));
		size_t length = (size_t)((line_break ? line_break : end) - at);
		const char *line = must(arena_copy(arena, at, length));

		at += length + 1;
		if (*line == '-' || *line == '+') {
			struct pending_lines *pending = &list.pending[*line == '-' ? RUN_A : RUN_B];

			*APPEND(arena, pending->items, pending->count) = line + 1;
		} else if (*line == '@') {
			flush_pending(&list);
			list.next[RUN_A] = hunk_start(line, '-');
			list.next[RUN_B] = hunk_start(line, '+');
		} else if (*line == ' ') {
			flush_pending(&list);
			list.next[RUN_A]++;
			list.next[RUN_B]++;
		}
	}
	flush_pending(&list);
	*count = list.count;
	return list.items;
}

static const char *line_start(struct bytes text, uint64_t number)
{
	const char *start = text_line(text, number).data;

	return start ? start : (const char *)text.data + text.size;
}

/* Later lines must be edited first, so that the earlier ones keep their numbers. */
static void swap_lines(struct program_texts *texts, const struct swap *swap, unsigned run,
		       struct arena *arena)
{
	struct program_text *text = NULL;

	for (size_t i = 0; i < texts->count; i++)
		if (texts->items[i].build == swap->text->build &&
		    texts->items[i].name == swap->text->name)
			text = &texts->items[i];
	if (!text) {
		text = APPEND(arena, texts->items, texts->count);
		*text = *swap->text;
	}
	for (size_t i = swap->edit_count; i--;) {
		const struct line_edit *edit = &swap->edits[i];
		const char *start = line_start(text->bytes, edit->first[run]);
		const char *end = line_start(text->bytes, edit->first[run] + edit->count[run]);

		text->bytes = text_splice(text->bytes, start, (size_t)(end - start),
					  edit->texts[other_run(run)], arena);
	}
}

static const char *with_flags(const char *flags, const char *more, struct arena *arena)
{
	if (!more)
		return flags;
	return flags ? must(arena_printf(arena, "%s %s", flags, more)) : more;
}

/* Memory is swapped by whole accesses, so every argument that lies there must follow. */
static void swap_argument(const struct divergence *divergence, const struct swap *swap,
			  struct argument *arguments, struct bytes *inputs)
{
	unsigned own = divergence->suspect, partner = other_run(own);
	const struct command *commands = divergence->pairing.commands;
	const struct argument *given = &commands[partner].arguments[swap->arguments[partner]];
	uint64_t access = arguments[swap->arguments[own]].access;

	if (!given->memory) {
		arguments[swap->arguments[own]] = *given;
		return;
	}
	inputs[access] = divergence->analyses[partner]->launch->inputs[given->access];
	for (size_t i = 0; i < commands[RUN_A].argument_count; i++) {
		int64_t indices[RUNS] = {(int64_t)i, divergence->pairing.arguments[i]};

		if (indices[RUN_B] < 0)
			continue;

		struct argument *argument = &arguments[indices[own]];
		if (argument->memory && argument->access == access) {
			argument->size = commands[partner].arguments[indices[partner]].size;
			argument->offset = commands[partner].arguments[indices[partner]].offset;
		}
	}
}

struct variation swap_variation(const struct divergence *divergence,
				const struct host_change *changes, const bool *chosen, size_t count,
				struct arena *arena)
{
	unsigned own = divergence->suspect, partner = other_run(own);
	const struct command *command = &divergence->pairing.commands[own];
	const struct launch *given = &divergence->pairing.commands[partner].launch;
	struct launch *range = must(arena_copy(arena, &command->launch, sizeof *range));
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct argument *arguments =
		must(arena_alloc(arena, command->argument_count, sizeof *arguments));
	struct variation variation = {.range = range, .inputs = inputs, .arguments = arguments};

	for (size_t i = 0; i < command->argument_count; i++)
		arguments[i] = command->arguments[i];
	for (size_t i = count; i--;) {
		const struct host_change *change = &changes[i];

		if (!chosen[i])
			continue;
		switch (change->kind) {
		case HOST_SOURCE:
			swap_lines(&variation.texts, change->swap, own, arena);
			break;
		case HOST_DEFINE:
		case HOST_FLAGS:
			variation.dropped_flags =
				with_flags(variation.dropped_flags, change->texts[own], arena);
			variation.added_flags =
				with_flags(variation.added_flags, change->texts[partner], arena);
			break;
		case HOST_WORK_GROUP:
			memcpy(range->local, given->local, sizeof range->local);
			break;
		case HOST_RANGE:
			range->dimensions = given->dimensions;
			memcpy(range->global, given->global, sizeof range->global);
			break;
		case HOST_OFFSET:
			memcpy(range->offset, given->offset, sizeof range->offset);
			break;
		default:
			swap_argument(divergence, change->swap, arguments, inputs);
			break;
		}
	}
	return variation;
}
