#include "lib/clc/predefined.h"

#include "lib/clc/lexer.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"

#define KERNEL_PREFIX "cldiverge_defined_"

/* What is known of one device's compiler, under one set of options. */
struct compiler {
	struct map answers;
	bool has_failed;
};

/* Only the flags that may define macros are passed on: others could load code or write files. */
static const char *options_from(struct flags flags, struct arena *arena)
{
	struct flags kept = {0};

	for (size_t i = 0; i < flags.count; i++) {
		struct token text = token_of(flags.items[i].text);

		if ((token_begins_with(text, "-cl-") &&
		     strcspn(text.text, " \t\n\"'/\\") == text.length) ||
		    token_is_among(text, "-g -O0 -O1 -O2 -O3 -ffast-math"))
			must_succeed(flags_append(&kept, flags.items[i], arena));
	}
	return must(flags_join(&kept, arena));
}

/*
 * Kernel i + 1 stands for names[i]. Kernel 0 always exists, since some drivers reject a program
 * without kernels.
 */
static void write_probe(struct kernel_query *query, const char **names, size_t count,
			struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	query->kernel_count = count + 1;
	query->kernels = must(arena_alloc(arena, query->kernel_count, sizeof *query->kernels));
	query->kernels[0] = KERNEL_PREFIX;
	fputs("__kernel void " KERNEL_PREFIX "(__global int *unused) {}\n", out);
	for (size_t i = 0; i < count; i++) {
		query->kernels[i + 1] = must(arena_printf(arena, KERNEL_PREFIX "%zu", i));
		fprintf(out, "#ifdef %s\n__kernel void %s(__global int *unused) {}\n#endif\n",
			names[i], query->kernels[i + 1]);
	}
	query->source = text_buffer_close(&buffer, arena).data;
}

const struct map *predefined_ask(struct predefined *predefined, const struct compile_unit *unit,
				 const struct conditions *conditions)
{
	SCOPED_ARENA(arena);
	const struct device *device = unit->device;
	struct kernel_query query = {device, unit->library,
				     .options = options_from(unit->flags, &arena)};
	const char *key = must(arena_printf(&arena, "%s\n%s\n%s\n%s", device->platform,
					    device->name, device->driver_version, query.options));
	struct compiler *compiler =
		map_get(&predefined->compilers, key, strlen(key), sizeof *compiler);
	const char **names = NULL;
	size_t count = 0;

	for (size_t i = 0; i < conditions->unknown_count; i++)
		if (!map_find(&compiler->answers, conditions->unknown[i],
			      strlen(conditions->unknown[i])))
			*APPEND(&arena, names, count) = conditions->unknown[i];
	if (!count)
		return &compiler->answers;
	if (compiler->has_failed || !predefined->list_kernels)
		return NULL;
	write_probe(&query, names, count, &arena);

	bool *exists = must(arena_alloc(&arena, query.kernel_count, sizeof *exists));
	compiler->has_failed = !predefined->list_kernels(&query, exists) || !exists[0];
	if (compiler->has_failed)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		bool *answer =
			map_get(&compiler->answers, names[i], strlen(names[i]), sizeof *answer);

		*answer = exists[i + 1];
	}
	return &compiler->answers;
}

void predefined_free(struct predefined *predefined)
{
	for (struct compiler *at = map_first(&predefined->compilers); at; at = map_next(at))
		map_free(&at->answers);
	map_free(&predefined->compilers);
}
