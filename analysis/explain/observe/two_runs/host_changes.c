/*
 * Turns what diff found different at a launch into changes that can be undone one at a time: each
 * macro, each changed line, each size and each argument. This needs no device.
 */
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/two_runs/governed_line.h"
#include "analysis/explain/observe/two_runs/swap.h"
#include "analysis/order/access_kind.h"
#include "lib/base/number.h"
#include "lib/clc/types/value_text.h"

/* Each test costs a build, so the edits of one text are gathered into at most this many changes. */
#define MAX_SOURCE_CHANGES 24

struct listing {
	const struct divergence *divergence;
	/* The suspect; NULL if it cannot be executed. */
	const struct launch_analysis *analysis;
	/* Whether the kernels are alike enough for one to take the other's code and values. */
	bool is_same_kernel;
	struct host_change *items;
	size_t count;
	struct arena *arena;
};

static struct host_change *add(struct listing *listing, enum host_change_kind kind,
			       const char *first, const char *second)
{
	struct host_change *change = APPEND(listing->arena, listing->items, listing->count);

	*change = (struct host_change){kind, .texts = {first, second}};
	return change;
}

static void set_swap(const struct listing *listing, struct host_change *change, struct swap swap)
{
	if (listing->is_same_kernel)
		change->swap = must(arena_copy(listing->arena, &swap, sizeof swap));
}

static struct host_change *change_for_flag(struct listing *listing, const struct flag *flag)
{
	bool is_define = strcmp(flag->name, "-D") == 0 || strcmp(flag->name, "-U") == 0;
	enum host_change_kind kind = is_define && flag->value ? HOST_DEFINE : HOST_FLAGS;
	const char *name = NULL;

	if (kind == HOST_DEFINE)
		name = must(arena_copy(listing->arena, flag->value, strcspn(flag->value, "=(")));
	for (size_t i = 0; i < listing->count; i++)
		if (listing->items[i].kind == kind &&
		    (!name || strcmp(listing->items[i].name, name) == 0))
			return &listing->items[i];

	struct host_change *change = add(listing, kind, NULL, NULL);
	change->name = name;
	set_swap(listing, change, (struct swap){0});
	return change;
}

/* Paths are left out, since the files that they lead to are compared as source. */
static void add_flags(struct listing *listing, const struct change *found)
{
	for (unsigned run = 0; run < RUNS; run++) {
		struct flags flags = {0};

		must_succeed(flags_parse(&flags, found->texts[run], listing->arena));
		for (size_t i = 0; i < flags.count; i++) {
			const char *text = flags.items[i].text;

			if (flag_takes_path(&flags.items[i]))
				continue;

			const char **own = &change_for_flag(listing, &flags.items[i])->texts[run];
			*own = *own ? must(arena_printf(listing->arena, "%s %s", *own, text))
				    : text;
		}
	}
}

/* The suspect's text of that name which has the edit's lines; a linked program has several. */
static const struct program_text *edited_text(const struct listing *listing, const char *name,
					      const struct line_edit *edit)
{
	unsigned run = listing->divergence->suspect;

	for (size_t i = 0; listing->analysis && i < listing->analysis->texts.count; i++) {
		const struct program_text *text = &listing->analysis->texts.items[i];
		struct bytes line = {edit->texts[run], strcspn(edit->texts[run], "\n")};

		if (strcmp(text->name ? basename(text->name) : "", name) == 0 &&
		    (!edit->count[run] ||
		     bytes_equal(text_line(text->bytes, edit->first[run]), line)))
			return text;
	}
	return NULL;
}

static const char *first_line(const char *lines, struct arena *arena)
{
	lines += strspn(lines, " \t\r\n");
	return *lines ? must(arena_copy(arena, lines, strcspn(lines, "\r\n"))) : NULL;
}

static void add_source(struct listing *listing, const struct change *found)
{
	size_t count;
	const struct line_edit *edits = line_edits_of(found->source.hunks, &count, listing->arena);
	const struct program_text *text = count ? edited_text(listing, found->name, edits) : NULL;
	size_t step = count / MAX_SOURCE_CHANGES + 1;

	for (size_t i = 0; i < count; i += step) {
		struct host_change *change =
			add(listing, HOST_SOURCE, first_line(edits[i].texts[RUN_A], listing->arena),
			    first_line(edits[i].texts[RUN_B], listing->arena));

		change->name = *found->name ? found->name : NULL;
		if (!text)
			continue;
		change->location = source_line_location(
			listing->analysis, text, edits[i].first[listing->divergence->suspect]);
		change->is_line_guessed =
			step > 1 || edits[i].count[listing->divergence->suspect] > 1;
		set_swap(listing, change,
			 (struct swap){text, &edits[i], .edit_count = MIN(step, count - i)});
	}
}

static void add_sizes(struct listing *listing, enum host_change_kind kind,
		      const struct change *found)
{
	struct host_change *change = add(listing, kind, NULL, NULL);

	for (unsigned run = 0; run < RUNS; run++)
		if (kind != HOST_WORK_GROUP || found->sizes[run][0])
			change->texts[run] = ndrange_text(found->sizes[run], found->dimensions[run],
							  listing->arena);
	set_swap(listing, change, (struct swap){0});
}

static struct swap swap_of_argument(const struct listing *listing, size_t index)
{
	return (struct swap){
		.arguments = {index, (size_t)listing->divergence->pairing.arguments[index]}};
}

static const struct argument *argument_of(const struct listing *listing, const struct swap *swap,
					  unsigned run)
{
	return &listing->divergence->pairing.commands[run].arguments[swap->arguments[run]];
}

/* NULL if the capture is damaged, which diff has reported by now. */
static const struct signature *signature_of(const struct listing *listing, unsigned run)
{
	const struct divergence *divergence = listing->divergence;
	struct error ignored;

	return types_signature(diff_timeline(divergence->diff, (int)run)->types,
			       &divergence->pairing.commands[run], &ignored);
}

/* A define may give the parameter another type in each run. */
static const char *value_text_of(const struct listing *listing, const struct swap *swap,
				 unsigned run)
{
	const struct signature *signature = signature_of(listing, run);
	const struct type *type =
		signature ? signature->parameters[swap->arguments[run]].type : NULL;
	struct bytes value = argument_of(listing, swap, run)->value;

	if (!type || type->size != value.size)
		type = type_array(type_byte(), MAX(value.size, 1), listing->arena);
	return element_text(type, value.data, value.size, listing->arena);
}

static const char *argument_name(const struct listing *listing, size_t index)
{
	const struct signature *signature = signature_of(listing, RUN_A);

	if (signature && *signature->parameters[index].name)
		return signature->parameters[index].name;
	return must(arena_printf(listing->arena, "argument %zu", index));
}

static void add_argument(struct listing *listing, const struct change *found)
{
	struct swap swap = swap_of_argument(listing, (size_t)found->argument);
	const struct argument *a = argument_of(listing, &swap, RUN_A),
			      *b = argument_of(listing, &swap, RUN_B);

	/* A buffer's size is swapped together with its contents. */
	if (a->memory && b->memory && a->kind == b->kind && !found->alters_input)
		return;

	struct host_change *change =
		add(listing, found->kind == CHANGE_VALUE ? HOST_VALUE : HOST_MEMORY,
		    found->texts[RUN_A], found->texts[RUN_B]);
	change->name = argument_name(listing, swap.arguments[RUN_A]);
	for (unsigned run = 0; found->kind == CHANGE_VALUE && run < RUNS; run++)
		change->texts[run] = value_text_of(listing, &swap, run);
	if (a->kind == b->kind && !a->memory && !b->memory)
		set_swap(listing, change, swap);
}

static void add_found(struct listing *listing, const struct change *found)
{
	const struct divergence *divergence = listing->divergence;

	switch (found->kind) {
	case CHANGE_SOURCE:
		if (found->source.hunks.size)
			add_source(listing, found);
		/* The binaries of two devices are bound to differ. */
		else if (device_is_same(divergence->devices[RUN_A], divergence->devices[RUN_B]))
			add(listing, HOST_KERNEL, found->texts[RUN_A], found->texts[RUN_B])->name =
				"code";
		break;
	case CHANGE_KERNEL:
		add(listing, HOST_KERNEL, found->texts[RUN_A], found->texts[RUN_B])->name =
			"kernel";
		break;
	case CHANGE_CONSTANTS:
		add(listing, HOST_KERNEL, found->texts[RUN_A], found->texts[RUN_B])->name =
			"set of specialisation constants";
		break;
	case CHANGE_FLAGS:
	case CHANGE_DEFINES:
		add_flags(listing, found);
		break;
	case CHANGE_GLOBAL_SIZE:
		add_sizes(listing, HOST_RANGE, found);
		break;
	case CHANGE_GLOBAL_OFFSET:
		add_sizes(listing, HOST_OFFSET, found);
		break;
	case CHANGE_LOCAL_SIZE:
		add_sizes(listing, HOST_WORK_GROUP, found);
		break;
	case CHANGE_VALUE:
	case CHANGE_MEMORY:
		add_argument(listing, found);
		break;
	default:
		break;
	}
}

static void set_writer(const struct listing *listing, struct host_change *change, unsigned run,
		       uint32_t step)
{
	const struct timeline *timeline = diff_timeline(listing->divergence->diff, (int)run);
	const struct timeline_step *own = &timeline->steps[step];
	struct command command;
	struct error ignored;

	if (reader_command(timeline->reader, own->command, &command, listing->arena, &ignored) < 0)
		return;
	change->is_writer_launch = own->role == ROLE_LAUNCH;
	change->writer = change->is_writer_launch ? step_name(timeline, step) : command.call;
	change->writer_run = run;
	change->writer_number = own->number;
	change->writer_place = host_place_read(timeline->reader, command.site, listing->arena);
}

static void set_origin(const struct listing *listing, struct host_change *change,
		       const struct traced_difference *data)
{
	const struct divergence *divergence = listing->divergence;
	const struct lineage *lineage = data->lineages;
	unsigned run = (unsigned)lineage->side;

	change->kind = HOST_CARRIED;
	if (lineage->origin == ORIGIN_UPLOADED)
		change->kind = HOST_UPLOAD;
	else if (lineage->origin == ORIGIN_UNMATCHED)
		change->kind = HOST_LONE_COMMAND;
	else if (lineage->origin == ORIGIN_REROUTED)
		change->kind = HOST_ROUTE;
	change->data = &data->difference;
	if (!lineage->step)
		return;

	uint32_t partner = diff_partner(divergence->diff, lineage->side, lineage->step);
	if (partner && run != divergence->suspect)
		set_writer(listing, change, divergence->suspect, partner);
	else
		set_writer(listing, change, run, lineage->step);
}

/* Whether the arguments that share this one's access do so in both runs. */
static bool can_swap_memory(const struct listing *listing, const struct swap *swap)
{
	const struct command *commands = listing->divergence->pairing.commands;
	const struct argument *a = argument_of(listing, swap, RUN_A),
			      *b = argument_of(listing, swap, RUN_B);

	for (size_t i = 0; i < commands[RUN_A].argument_count; i++) {
		if (listing->divergence->pairing.arguments[i] < 0)
			continue;

		struct swap sibling = swap_of_argument(listing, i);
		if (argument_is_in_access(argument_of(listing, &sibling, RUN_A), a->access) !=
		    argument_is_in_access(argument_of(listing, &sibling, RUN_B), b->access))
			return false;
	}
	/* Images and allocations with addresses keep their shape. */
	return a->kind == b->kind &&
	       (a->kind == ARG_BUFFER || commands[RUN_A].accesses[a->access].before.size ==
						 commands[RUN_B].accesses[b->access].before.size);
}

static void add_memory(struct listing *listing, size_t index, bool *is_listed)
{
	const struct divergence *divergence = listing->divergence;
	const struct command *commands = divergence->pairing.commands;
	struct swap swap = swap_of_argument(listing, index);
	const struct argument *a = argument_of(listing, &swap, RUN_A),
			      *b = argument_of(listing, &swap, RUN_B);

	if (!a->memory || !b->memory || is_listed[a->access] ||
	    (a->size == b->size && a->offset == b->offset &&
	     content_equal(&commands[RUN_A].accesses[a->access].before,
			   &commands[RUN_B].accesses[b->access].before)))
		return;
	is_listed[a->access] = true;

	struct host_change *change =
		add(listing, a->size == b->size ? HOST_CARRIED : HOST_MEMORY, NULL, NULL);
	change->name = argument_name(listing, index);
	for (unsigned run = 0; a->size != b->size && run < RUNS; run++)
		change->texts[run] = must(
			arena_printf(listing->arena, "%s bytes",
				     number_grouped(argument_of(listing, &swap, run)->size).text));
	for (size_t i = 0; i < divergence->compared.input_count && !change->data; i++) {
		const struct traced_difference *input = &divergence->compared.inputs[i];
		int64_t argument = input->difference.typed_arg.argument;

		if (input->difference.typed_arg.access != a->access)
			continue;
		set_origin(listing, change, input);
		if (argument >= 0)
			change->name = argument_name(listing, (size_t)argument);
	}
	if (can_swap_memory(listing, &swap))
		change->swap = must(arena_copy(listing->arena, &swap, sizeof swap));
}

static void list_launch(struct listing *listing)
{
	const struct divergence *divergence = listing->divergence;
	const struct launch_pairing *pairing = &divergence->pairing;
	const struct command *first = &pairing->commands[RUN_A];
	bool *is_listed = must(arena_alloc(listing->arena, first->access_count, sizeof(bool)));

	listing->is_same_kernel = first->argument_count == pairing->commands[RUN_B].argument_count;
	for (size_t i = 0; i < pairing->changes.count; i++)
		listing->is_same_kernel &= pairing->changes.items[i].kind != CHANGE_KERNEL;
	for (size_t i = 0; i < pairing->changes.count; i++)
		add_found(listing, &pairing->changes.items[i]);
	for (size_t i = 0; i < first->argument_count; i++)
		if (pairing->arguments[i] >= 0)
			add_memory(listing, i, is_listed);
}

void observe_host_changes(const struct divergence *divergence, struct host_changes_fact *fact)
{
	struct listing listing = {divergence, divergence->analyses[divergence->suspect],
				  .arena = divergence->arena};
	bool has_any = false;

	if (divergence->read)
		set_origin(&listing, add(&listing, HOST_CARRIED, NULL, NULL), divergence->read);
	else
		list_launch(&listing);
	for (enum host_change_kind kind = 0; kind < HOST_CHANGE_KINDS; kind++)
		for (size_t i = 0; i < listing.count; i++) {
			struct host_change *change = &listing.items[i];

			if (change->kind != kind)
				continue;
			if (listing.analysis)
				find_governed_line(listing.analysis, change);
			has_any |= kind != HOST_CARRIED || change->data;
			*APPEND(listing.arena, fact->changes, fact->change_count) = *change;
		}
	fact->fact.answer = yes_or_no(has_any);
	fact->suspect = divergence->suspect;
	fact->is_at_read = divergence->read;
	fact->has_other_layout = divergence_has_other_layout(divergence);
	fact->is_reach_known = divergence->is_reach_known;
	fact->reach = divergence->reach;
	fact->is_reach_indirect = divergence->is_reach_indirect;
	memcpy(fact->launch_counts, divergence->launch_counts, sizeof fact->launch_counts);
	fact->earlier_read = divergence->earlier_read;
	fact->earlier_read_after = divergence->earlier_read_after;
}

void observe_recorded_sides(const struct divergence *divergence, struct sides_fact *fact)
{
	fact->fact.answer = ANSWER_YES;
	fact->fact.effect = divergence->difference;
	for (unsigned run = 0; run < RUNS; run++) {
		fact->names[run] = run_letter(run);
		fact->can_run[run] = divergence->targets[run];
	}
	fact->crash = divergence->crash;
	fact->is_same_device =
		divergence->devices[RUN_A] && divergence->devices[RUN_B] &&
		device_is_same(divergence->devices[RUN_A], divergence->devices[RUN_B]);
	fact->are_two_runs = true;
}
