/*
 * The shadow is the widened kernel's extra buffer. Its first slot is a flag that a store missed the
 * shadow. One double follows for every four bytes that the kernel may write. A double is valid only
 * while it rounds to the float in memory, so stores by other means, such as integers through a cast
 * pointer, need no special handling.
 */
#include <inttypes.h>

#include "analysis/instrument/wide/widen_private.h"

#define FLAG_SLOTS 1

static const char runtime[] =
	"typedef struct { __global cld_wide *shadow; size_t bases[%zu]; } cld_state;\n"
	"void cld_begin(cld_state *s, __global uint *buffer)\n"
	"{ s->shadow = (__global cld_wide *)buffer; }\n"
	"void cld_end(cld_state *s) {}\n"
	"size_t cld_slot(cld_state *s, const __global float *p) {\n"
	"  size_t at;\n"
	"%s"
	"  return 0;\n"
	"}\n" NOINLINE "cld_wide cld_load(cld_state *s, const __global float *p) {\n"
	"  size_t slot = cld_slot(s, p);\n"
	"  float narrow = *p;\n"
	"  cld_wide wide = slot ? s->shadow[slot] : narrow;\n"
	"  return as_uint((float)wide) == as_uint(narrow) ? wide : narrow;\n"
	"}\n" NOINLINE "void cld_store(cld_state *s, __global float *p, cld_wide wide) {\n"
	"  size_t slot = cld_slot(s, p);\n"
	"  *p = (float)wide;\n"
	"  s->shadow[slot] = slot ? wide : 1;\n"
	"}\n";

/* The argument at `index` if the kernel may write through it, or NULL. */
static const struct argument *written_argument(const struct code *code, size_t index)
{
	const struct command *command = &code->launch->command;
	const struct syntax_function *kernel = code->syntax.kernel;

	if (index >= MIN(command->argument_count, kernel->parameter_count))
		return NULL;

	const struct syntax_node *parameter = &kernel->parameters[index];
	bool is_writable =
		(parameter->type_flags & (TYPE_FLAG_GLOBAL | TYPE_FLAG_CONST)) == TYPE_FLAG_GLOBAL;
	return parameter->is_pointer && is_writable && command->arguments[index].memory
		       ? &command->arguments[index]
		       : NULL;
}

static uint64_t slot_count(const struct code *code, uint64_t access)
{
	for (size_t i = 0; i < code->syntax.kernel->parameter_count; i++)
		if (written_argument(code, i) && written_argument(code, i)->access == access)
			return code->launch->inputs[access].size / sizeof(float) + 1;
	return 0;
}

static uint64_t first_slot(const struct code *code, uint64_t access)
{
	uint64_t slot = FLAG_SLOTS;

	while (access--)
		slot += slot_count(code, access);
	return slot;
}

uint64_t shadow_size(const struct code *code)
{
	return first_slot(code, code->launch->command.access_count) * sizeof(double);
}

const char *shadow_runtime(const struct code *code, struct arena *arena)
{
	size_t count = code->syntax.kernel->parameter_count;
	struct text_buffer search;
	FILE *out = text_buffer_open(&search);

	for (size_t i = 0; i < count; i++) {
		const struct argument *argument = written_argument(code, i);

		if (argument)
			fprintf(out,
				"  if ((at = (size_t)p - s->bases[%zu] + %" PRIu64 ") < %zu)\n"
				"    return %" PRIu64 " + at / 4;\n",
				i, argument->offset, code->launch->inputs[argument->access].size,
				first_slot(code, argument->access));
	}
	return must(arena_printf(arena, runtime, count + 1,
				 (const char *)text_buffer_close(&search, arena).data));
}

void shadow_attach(struct widener *widener)
{
	const struct syntax_function *kernel = widener->syntax->kernel;

	for (size_t i = 0; i < kernel->parameter_count; i++) {
		struct token name = parameter_token(widener->syntax, &kernel->parameters[i]);

		if (written_argument(widener->code, i))
			splice_insert(widener->splices, widener->instrumenter.opening,
				      arena_printf(widener->arena,
						   "cld_s->bases[%zu] = (size_t)%.*s;\n", i,
						   (int)name.length, name.text));
	}
}

bool shadow_has_missed_store(const double *shadow)
{
	return *shadow != 0;
}

const double *shadow_of(const struct code *code, const double *shadow, uint64_t access)
{
	return slot_count(code, access) ? shadow + first_slot(code, access) : NULL;
}
