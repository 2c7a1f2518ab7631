/* Recognises the format of an --expect file, and lays its numbers out as an argument. */
#include "lib/compare/expectation.h"

#include <inttypes.h>
#include <strings.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

#define MAX_FILE_SIZE GIB(4)

static bool has_extension(const char *path, const char *extension)
{
	const char *dot = strrchr(path, '.');

	return dot && strcasecmp(dot + 1, extension) == 0;
}

/* Describes a file format that would be mistaken for raw data. Returns NULL for any other file. */
static const char *container_name(struct bytes file)
{
	static const struct {
		const char *magic, *name;
	} containers[] = {
		{"PK\x03\x04", "an .npz or another ZIP archive"},
		{"PK\x05\x06", "an empty .npz or ZIP archive"},
		{"\x1f\x8b\x08", "compressed with gzip"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd"},
		{"\3757zXZ", "compressed with xz"},
		{"BZh91AY&SY", "compressed with bzip2"},
		{"\x89HDF\r\n", "an HDF5 file"},
		{"MATLAB ", "a MATLAB file"},
		{"\200\002c", "a Python pickle"},
		{"\200\003c", "a Python pickle"},
		{"\x80\x04\x95", "a Python pickle"},
		{"\x80\x05\x95", "a Python pickle"},
		{"\x89PNG\r\n", "a PNG image"},
	};

	for (size_t i = 0; i < COUNT_OF(containers); i++)
		if (file.size >= strlen(containers[i].magic) &&
		    memcmp(file.data, containers[i].magic, strlen(containers[i].magic)) == 0)
			return containers[i].name;
	return NULL;
}

const struct expectation *expectation_load(const char *path, struct arena *arena, struct error *err)
{
	struct expectation *expectation = must(arena_alloc(arena, 1, sizeof *expectation));
	struct bytes file;

	expectation->path = path;
	file.data = file_read(path, MAX_FILE_SIZE, &file.size, arena, err);
	if (!file.data)
		return NULL;
	expectation->digest = digest_of(file.data, file.size);

	int is_npy = file.size ? expectation_load_npy(expectation, file, arena, err)
			       : fail(err, "it is empty");
	if (is_npy < 0) {
		error_set(err, "%s: %s", path, err->text);
		return NULL;
	}
	if (is_npy)
		return expectation;

	bool named_raw = has_extension(path, "bin") || has_extension(path, "raw");
	const char *container = named_raw ? NULL : container_name(file);
	if (container) {
		error_set(err,
			  "%s is %s, which is not read; save the array with numpy.save(), or name "
			  "the file .bin if it is raw data",
			  path, container);
		return NULL;
	}

	bool named_text = has_extension(path, "txt") || has_extension(path, "csv") ||
			  has_extension(path, "tsv");
	bool is_text = !named_raw && expectation_load_text(expectation, file, arena);
	if (!named_text)
		expectation->raw = file;
	if (!named_text || expectation->list_count)
		return expectation;
	error_set(err, "%s: %s", path, is_text ? expectation->reason : "it is not text");
	return NULL;
}

struct value_filler {
	const struct number_list *list;
	uint8_t *bytes;
	uint64_t size, count;
	/* The first number that its type cannot hold. */
	const struct type *unfit_leaf;
	uint64_t unfit_index;
};

static void fill_value(struct value_filler *filler, const struct type *leaf, uint8_t *at)
{
	exact_number number = filler->list->numbers[filler->count];
	uint64_t bits;

	if (!value_from_number(leaf, number, &bits)) {
		if (!filler->unfit_leaf) {
			filler->unfit_leaf = leaf;
			filler->unfit_index = filler->count;
		}
		return;
	}

	/* A list of numbers does not say which zero or NaN it means, so the present one stays. */
	double present = value_number(leaf, value_load(leaf, at));
	if (leaf->kind != TYPE_FLOAT ||
	    !((isnan(present) && isnan(number)) || present == value_number(leaf, bits)))
		value_store(leaf, at, bits);
}

/* Without a list, this only counts the values. */
static void fill_run(void *context, const struct value_run *run)
{
	struct value_filler *filler = context;

	for (uint64_t i = 0; i < run->count; i++, filler->count++) {
		uint64_t offset = run->offset + i * run->leaf->size;

		if (offset + run->leaf->size > filler->size)
			break;
		if (filler->list)
			fill_value(filler, run->leaf, filler->bytes + offset);
	}
}

static uint64_t count_values(const struct type *type, uint64_t size)
{
	struct value_filler counting = {.size = size % type->size};

	type_walk(type, 0, counting.size, fill_run, &counting);
	return size / type->size * type_value_count(type) + counting.count;
}

static bool same_numbers(const struct number_list *a, const struct number_list *b)
{
	for (size_t i = 0; i < a->count; i++)
		if (a->numbers[i] != b->numbers[i] &&
		    !(isnan(a->numbers[i]) && isnan(b->numbers[i])))
			return false;
	return true;
}

/* Sets *chosen to the list with `count` numbers, or to NULL. Fails if two such lists disagree. */
static int choose_list(const struct expectation *expectation, uint64_t count,
		       const struct number_list **chosen, struct error *err)
{
	*chosen = NULL;
	for (size_t i = 0; i < expectation->list_count; i++) {
		const struct number_list *list = &expectation->lists[i];

		if (list->count != count)
			continue;
		if (*chosen && !same_numbers(*chosen, list))
			return fail(
				err,
				"%s is ambiguous: it can be read %s or %s; save it with decimal "
				"points and nothing but the values",
				expectation->path, (*chosen)->interpretation, list->interpretation);
		if (!*chosen)
			*chosen = list;
	}
	return 0;
}

static int fail_with_mismatch(const struct expectation *expectation,
			      const struct typed_arg *typed_arg, struct error *err)
{
	const struct number_list *list = expectation->lists;

	if (expectation->list_count)
		return fail(err, "%s has %s values%s, but the argument has %s (%s of %s)%s",
			    expectation->path, number_grouped(list->count).text, list->shape,
			    number_grouped(count_values(typed_arg->type, typed_arg->size)).text,
			    number_size(typed_arg->size).text, typed_arg->type->name,
			    typed_arg->origin == FROM_NOWHERE
				    ? "; give its type with --type"
				    : "; --launches and --kernel choose what to compare");
	if (expectation->reason)
		return fail(err, "%s: %s", expectation->path, expectation->reason);
	return fail(err, "%s has %s bytes of raw data, but the argument has %s", expectation->path,
		    number_grouped(expectation->raw.size).text,
		    number_grouped(typed_arg->size).text);
}

static void adopt_declared_type(const struct expectation *expectation, struct typed_arg *typed_arg)
{
	const struct type *declared = expectation->declared;
	bool unsure = typed_arg->origin == FROM_NOWHERE || type_is_guessed(typed_arg->origin) ||
		      (typed_arg->type->size == 1 && typed_arg->origin != FROM_OPTION);

	if (unsure && declared && declared->size * expectation->lists->count == typed_arg->size) {
		typed_arg->type = declared;
		typed_arg->origin = FROM_EXPECTED;
		typed_arg->doubt = NULL;
		typed_arg->may_be_copied = false;
	}
}

int expectation_apply(const struct expectation *expectation, struct typed_arg *typed_arg,
		      uint8_t *bytes, struct error *err)
{
	SCOPED_ARENA(arena);
	struct value_filler filler = {.bytes = bytes, .size = typed_arg->size};

	adopt_declared_type(expectation, typed_arg);

	/* A file may have three numbers for each 3-vector, or four. */
	const struct type *type = typed_arg->type;
	if (choose_list(expectation, count_values(type, typed_arg->size), &filler.list, err) < 0)
		return -1;
	if (!filler.list && type->kind == TYPE_VECTOR) {
		type = type_without_padding(type, &arena);
		if (choose_list(expectation, count_values(type, typed_arg->size), &filler.list,
				err) < 0)
			return -1;
	}

	bool fits_raw = expectation->raw.data && expectation->raw.size == typed_arg->size;
	if (fits_raw && filler.list)
		return fail(err,
			    "%s is ambiguous: it fits both as text and as raw bytes; name it .txt "
			    "or .bin",
			    expectation->path);
	if (fits_raw && !expectation->list_count) {
		memcpy(bytes, expectation->raw.data, typed_arg->size);
		return 0;
	}
	if (!filler.list)
		return fail_with_mismatch(expectation, typed_arg, err);
	type_walk(type, 0, typed_arg->size, fill_run, &filler);
	if (filler.unfit_leaf)
		return fail(err, "%s: value %" PRIu64 " is %.17Lg, which no %s can hold",
			    expectation->path, filler.unfit_index,
			    filler.list->numbers[filler.unfit_index], filler.unfit_leaf->name);
	return 0;
}
