/* How two launches differ in their kernels, sizes, argument values and the kind of their memory. */
#include <inttypes.h>

#include "analysis/diff/diff_private.h"
#include "analysis/order/access_kind.h"
#include "lib/base/number.h"
#include "lib/clc/types/pixel.h"

/* Filters the bytes of two arguments that are passed by value. */
struct value_filter {
	struct difference_filter filter;
	const struct launch_pair *pair;
	const struct bytes *values;
};

static const char *const argument_kind_texts[] = {
	[ARG_VALUE] = "a value",   [ARG_EMPTY] = "local memory", [ARG_BUFFER] = "a buffer",
	[ARG_IMAGE] = "an image",  [ARG_POINTER] = "a pointer",	 [ARG_SAMPLER] = "a sampler",
	[ARG_OTHER] = "an object",
};

static int add_kernel_changes(const struct launch_pair *pair, struct changes *changes)
{
	struct diff *diff = pair->diff;
	uint64_t key = (uint64_t)diff->timelines[0]->steps[pair->steps[0]].step_class << 32 |
		       diff->timelines[1]->steps[pair->steps[1]].step_class;
	struct changes *known = MAP_FIND(&diff->known_changes, key);

	if (!known) {
		known = MAP_GET(&diff->known_changes, key, struct changes);
		if (changes_of_kernels(known, diff->timelines, pair->kernels, &diff->arena,
				       pair->err) < 0)
			return -1;
	}
	for (size_t i = 0; i < known->count; i++)
		*APPEND(pair->arena, changes->items, changes->count) = known->items[i];
	return 0;
}

static void add_size_change(const struct launch_pair *pair, struct changes *changes,
			    enum change_kind kind, const uint64_t *first, const uint64_t *second)
{
	if (memcmp(first, second, sizeof pair->commands->launch.global) == 0 &&
	    (kind != CHANGE_GLOBAL_SIZE ||
	     pair->commands[0].launch.dimensions == pair->commands[1].launch.dimensions))
		return;

	struct change *change = changes_add(changes, kind, NULL, NULL, pair->arena);
	for (int side = 0; side < 2; side++) {
		memcpy(change->sizes[side], side ? second : first, sizeof change->sizes[side]);
		change->dimensions[side] = pair->commands[side].launch.dimensions;
	}
}

static bool value_counts(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	const struct value_filter *own = (struct value_filter *)filter;
	uint64_t words[2], start = offset - offset % sizeof *words;

	(void)size;
	if (start + sizeof *words > own->values->size)
		return true;
	for (int side = 0; side < 2; side++)
		memcpy(&words[side], (const char *)own->values[side].data + start, sizeof *words);
	return !pointers_agree(own->pair->diff, own->pair->steps, words);
}

/* Returns 1, 0 or -1. A struct's padding and pointers differ from run to run, and do not count. */
static int values_differ(const struct launch_pair *pair, const struct type *type,
			 const struct bytes values[2])
{
	struct byte_source first = {.data = values[0].data}, second = {.data = values[1].data};
	struct value_filter filter = {{value_counts}, pair, values};
	struct comparison comparison;

	if (values[0].size != values[1].size)
		return 1;
	if (compare_filtered(type, (struct compared_side){&first, 0},
			     (struct compared_side){&second, 0}, values[0].size,
			     &(struct tolerance){0}, &filter.filter, &comparison, pair->arena,
			     pair->err) < 0)
		return -1;
	return comparison.differing != 0;
}

static const char *memory_text(const struct argument *argument, struct arena *arena)
{
	return must(arena_printf(arena, "%s of %s bytes", argument_kind_texts[argument->kind],
				 number_grouped(argument->size).text));
}

static int add_argument_change(const struct launch_pair *pair, struct changes *changes,
			       size_t index)
{
	const struct argument *a = &pair->commands[0].arguments[index];
	const struct argument *b = &pair->commands[1].arguments[pair->arguments[index]];
	const struct bytes values[2] = {a->value, b->value};
	bool has_values = a->value.data && b->value.data;
	struct change *change;

	if (a->kind == b->kind && a->size == b->size && a->value.size == b->value.size &&
	    (!has_values || memcmp(a->value.data, b->value.data, a->value.size) == 0))
		return 0;

	const struct signature *signature =
		types_signature(pair->diff->timelines[0]->types, &pair->commands[0], pair->err);
	if (!signature)
		return -1;

	const struct parameter_type *parameter = &signature->parameters[index];
	if (has_values) {
		const struct type *type =
			parameter->type && parameter->type->size == a->value.size
				? parameter->type
				: type_array(type_byte(), MAX(a->value.size, 1), pair->arena);
		int differ = values_differ(pair, type, values);

		if (differ <= 0)
			return differ;
		change = changes_add(changes, CHANGE_VALUE, NULL, NULL, pair->arena);
		change->type = type;
		memcpy(change->values, values, sizeof values);
	} else {
		change = changes_add(changes, CHANGE_MEMORY, memory_text(a, pair->arena),
				     memory_text(b, pair->arena), pair->arena);
		change->alters_input = !a->memory != !b->memory;
	}
	change->argument = (int64_t)index;
	change->name = parameter->name;
	return 0;
}

size_t argument_alias(const struct command *launch, size_t index)
{
	const struct argument *own = &launch->arguments[index];

	for (size_t i = 0; own->memory && i < index; i++) {
		const struct argument *other = &launch->arguments[i];

		/*
		 * A pointer reaches to the end of its allocation, in which other arguments may lie.
		 * So two pointers share memory only if they are equal.
		 */
		if (argument_is_in_access(other, own->access) &&
		    (own->kind == ARG_POINTER ? other->offset == own->offset
					      : other->offset < own->offset + own->size &&
							own->offset < other->offset + other->size))
			return i;
	}
	return index;
}

bool launch_changes_argument(const struct command *launch, size_t index)
{
	const struct argument *own = &launch->arguments[index];

	return own->memory && !content_equal(&launch->accesses[own->access].before,
					     &launch->accesses[own->access].after);
}

static bool has_other_alias(const struct launch_pair *pair, size_t index)
{
	const struct command *a = &pair->commands[0], *b = &pair->commands[1];

	if (a->argument_count != b->argument_count || pair->arguments[index] != (int64_t)index ||
	    !(launch_changes_argument(a, index) || launch_changes_argument(b, index)))
		return false;

	size_t alias = argument_alias(a, index);
	return alias != argument_alias(b, index) ||
	       a->arguments[index].offset - a->arguments[alias].offset !=
		       b->arguments[index].offset - b->arguments[alias].offset;
}

static const char *aliasing_text(const struct command *launch, size_t index, struct arena *arena)
{
	size_t alias = argument_alias(launch, index);
	int64_t shift =
		(int64_t)(launch->arguments[index].offset - launch->arguments[alias].offset);

	if (alias == index)
		return "memory of its own";
	return must(shift ? arena_printf(arena, "the memory of argument %zu, %+" PRId64 " bytes on",
					 alias, shift)
			  : arena_printf(arena, "the memory of argument %zu", alias));
}

/*
 * Describes an image argument, since images of equal size in bytes may differ in shape or format.
 * "" for other arguments; NULL on failure.
 */
static const char *image_text(const struct launch_pair *pair, int side, size_t index)
{
	const struct argument *argument = &pair->commands[side].arguments[index];
	struct memory memory;

	if (argument->kind != ARG_IMAGE)
		return "";
	if (reader_memory(pair->diff->timelines[side]->reader, argument->memory, &memory,
			  pair->err) < 0)
		return NULL;

	const struct image *image = &memory.image;
	const struct type *pixel = type_of_pixel(image, pair->arena);
	const char *format = pixel ? pixel->name
				   : must(arena_printf(pair->arena, "%#" PRIx64 "/%#" PRIx64,
						       image->channel_order, image->channel_type));
	return must(arena_printf(pair->arena,
				 "an image of %" PRIu64 "x%" PRIu64 "x%" PRIu64 " in format %s",
				 image->width, image->height, image->depth, format));
}

/* A text is NULL if making it failed. */
static int add_memory_change_if_different(const struct launch_pair *pair, struct changes *changes,
					  size_t index, const char *first, const char *second)
{
	if (!first || !second)
		return -1;
	if (strcmp(first, second) == 0)
		return 0;

	const struct signature *signature =
		types_signature(pair->diff->timelines[0]->types, &pair->commands[0], pair->err);
	if (!signature)
		return -1;

	struct change *change = changes_add(changes, CHANGE_MEMORY, first, second, pair->arena);
	change->argument = (int64_t)index;
	change->name = signature->parameters[index].name;
	change->alters_input = true;
	return 0;
}

static int add_memory_changes(const struct launch_pair *pair, struct changes *changes, size_t index)
{
	const struct command *first = &pair->commands[0], *second = &pair->commands[1];
	size_t other = (size_t)pair->arguments[index];

	if (has_other_alias(pair, index) &&
	    add_memory_change_if_different(pair, changes, index,
					   aliasing_text(first, index, pair->arena),
					   aliasing_text(second, other, pair->arena)) < 0)
		return -1;
	if (first->arguments[index].size != second->arguments[other].size ||
	    first->arguments[index].kind != second->arguments[other].kind)
		return 0;
	return add_memory_change_if_different(pair, changes, index, image_text(pair, 0, index),
					      image_text(pair, 1, other));
}

int launch_pair_changes(const struct launch_pair *pair, struct changes *changes)
{
	const struct launch *first = &pair->commands[0].launch, *second = &pair->commands[1].launch;

	if (add_kernel_changes(pair, changes) < 0)
		return -1;
	add_size_change(pair, changes, CHANGE_GLOBAL_SIZE, first->global, second->global);
	add_size_change(pair, changes, CHANGE_GLOBAL_OFFSET, first->offset, second->offset);
	add_size_change(pair, changes, CHANGE_LOCAL_SIZE, first->local, second->local);
	for (size_t i = 0; i < pair->commands[0].argument_count; i++)
		if (pair->arguments[i] >= 0 && (add_argument_change(pair, changes, i) < 0 ||
						(pair->commands[0].arguments[i].memory &&
						 add_memory_changes(pair, changes, i) < 0)))
			return -1;
	return 0;
}
