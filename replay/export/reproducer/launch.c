/* The part of a reproducer that sets the arguments and runs the kernel. */
#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "lib/clc/types/value_text.h"
#include "lib/driver/driver.h"
#include "lib/util/text_buffer.h"
#include "replay/export/reproducer/generator.h"

/* A larger value goes into a file. */
#define MAX_LISTED_BYTES 32
#define BYTES_IN_LINE 16

static const struct {
	uint64_t value;
	const char *name;
} sampler_constants[] = {
	{NAMED(CL_ADDRESS_NONE)},   {NAMED(CL_ADDRESS_CLAMP_TO_EDGE)},	 {NAMED(CL_ADDRESS_CLAMP)},
	{NAMED(CL_ADDRESS_REPEAT)}, {NAMED(CL_ADDRESS_MIRRORED_REPEAT)}, {NAMED(CL_FILTER_NEAREST)},
	{NAMED(CL_FILTER_LINEAR)},
};

static const char *sampler_constant(struct generator *gen, uint32_t value)
{
	for (size_t i = 0; i < COUNT_OF(sampler_constants); i++)
		if (sampler_constants[i].value == value)
			return sampler_constants[i].name;
	return gen_text(gen, "0x%" PRIx32, value);
}

static const char *by_address(struct generator *gen, const char *variable)
{
	return gen_text(gen, "sizeof %s, &%s", variable, variable);
}

/* These declare what an argument needs, and return the size and the value for clSetKernelArg(). */

static const char *sampler_argument(struct generator *gen, const char *name, struct bytes value)
{
	struct sampler sampler;

	memcpy(&sampler, value.data, sizeof sampler);
	gen_line(gen, "cl_sampler %s = CREATE(clCreateSampler, context, %s,\n\t\t%s, %s);", name,
		 sampler.normalized ? "CL_TRUE" : "CL_FALSE",
		 sampler_constant(gen, sampler.addressing), sampler_constant(gen, sampler.filter));
	return by_address(gen, name);
}

/* Returns a C literal, or NULL if no literal gives exactly that number. */
static const char *literal_of(struct generator *gen, const struct type *type, const uint8_t *bytes)
{
	if (type->kind != TYPE_SIGNED && type->kind != TYPE_UNSIGNED && type->kind != TYPE_FLOAT)
		return NULL;

	uint64_t bits = value_load(type, bytes);
	const char *digits = gen_text(gen, "%s", value_decimal(type, bits).text);
	/* C has no literal for the most negative long. */
	if (type->kind != TYPE_FLOAT && bits == UINT64_C(1) << 63)
		return NULL;
	if (type->kind != TYPE_FLOAT)
		return gen_text(gen, "%s%s", digits, type->kind == TYPE_UNSIGNED ? "u" : "");
	if (type->size == 2 || !isfinite(value_number(type, bits)))
		return NULL;
	/* No f suffix: value_decimal() chose digits that are exact when read as a double. */
	return gen_text(gen, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static const char *byte_list(struct generator *gen, struct bytes value)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (size_t i = 0; i < value.size; i++) {
		if (i > 0)
			fputs(i % BYTES_IN_LINE ? ", " : ",\n\t\t", out);
		fprintf(out, "0x%02x", ((const uint8_t *)value.data)[i]);
	}
	return text_buffer_close(&buffer, gen->arena).data;
}

/* `type` is NULL if it is not known. */
static const char *value_argument(struct generator *gen, const char *name, const struct type *type,
				  struct bytes value)
{
	bool may_point = gen->spec->job.has_pointers && value.size >= sizeof(uint64_t);
	const char *literal = type && !may_point ? literal_of(gen, type, value.data) : NULL;

	if (literal) {
		gen_line(gen, "cl_%s %s = %s;", type_scalar(type->kind, type->size)->name, name,
			 literal);
		return by_address(gen, name);
	}
	if (type)
		gen_line(gen, "%s",
			 escape_comment(element_text(type, value.data, value.size, gen->arena),
					gen->arena));
	if (value.size && value.size <= MAX_LISTED_BYTES) {
		gen_line(gen, "unsigned char %s[] = {%s};", name, byte_list(gen, value));
	} else {
		gen_file(gen, gen_text(gen, "data/%s.value", name), value);
		gen_line(gen, "void *%s = load(\"data/%s.value\", %zu);", name, name, value.size);
	}
	if (may_point)
		gen_line(gen, "to_present_addresses(%s, %zu);", name, value.size);
	return gen_text(gen, "%zu, %s", value.size, name);
}

/* Returns the variable that holds the memory object. */
static const char *object_of(struct generator *gen, size_t index, const char **objects)
{
	const struct job_argument *arguments = gen->spec->job.arguments,
				  *argument = &arguments[index];
	const struct block *block = &gen->spec->job.blocks[argument->block];
	const char *name = gen_text(gen, "arg%zu", index);
	const char *object = gen->names[argument->block], *made = NULL;

	for (size_t i = 0; i < index; i++)
		if (objects[i] && arguments[i].object == argument->object &&
		    arguments[i].offset == argument->offset)
			return objects[i];
	if (block->kind == BLOCK_BUFFER && argument->size != block->size)
		made = gen_text(gen, "sub_buffer(%s, %" PRIu64 ", %" PRIu64 ")", object,
				argument->offset, argument->size);
	if (argument->kind == ARG_IMAGE &&
	    memcmp(&argument->image, &block->image, sizeof block->image) != 0)
		made = gen_image(gen, name, &argument->image, argument->flags, made ? made : object,
				 NULL);
	if (!made)
		return object;
	gen_line(gen, "cl_mem %s = %s;", name, made);
	return name;
}

static void set_argument(struct generator *gen, size_t index, const char **objects)
{
	const struct job_argument *argument = &gen->spec->job.arguments[index];
	const struct parameter_type *parameter = &gen->spec->signature->parameters[index];
	bool is_typed = parameter->type && !parameter->is_pointer &&
			parameter->type->size == argument->size;
	const char *name = gen_text(gen, "arg%zu", index), *function = "clSetKernelArg", *rest;

	if (argument->kind == ARG_SAMPLER) {
		rest = sampler_argument(gen, name, argument->value);
	} else if (argument->kind == ARG_VALUE) {
		rest = value_argument(gen, name, is_typed ? parameter->type : NULL,
				      argument->value);
	} else if (argument->kind == ARG_EMPTY) {
		rest = gen_text(gen, "%" PRIu64 ", NULL", argument->size);
	} else if (gen->spec->job.blocks[argument->block].kind == BLOCK_SVM) {
		function = "clSetKernelArgSVMPointer";
		rest = gen_text(gen, "%s + %" PRIu64, gen->names[argument->block],
				argument->offset);
	} else {
		objects[index] = object_of(gen, index, objects);
		rest = by_address(gen, objects[index]);
	}

	const char *declaration =
		gen_text(gen, "%s%s %s", parameter->space == SPACE_LOCAL ? "local " : "",
			 parameter->written, parameter->name);
	gen_line(gen, "CHECK(%s(kernel, %zu, %s));%s%s", function, index, rest,
		 *parameter->name ? " " : "",
		 *parameter->name ? escape_comment(declaration, gen->arena) : "");
}

/* Returns the array's name, or "NULL" if it would be all zeros. */
static const char *declare_sizes(struct generator *gen, const char *name, const uint64_t *sizes,
				 bool is_needed)
{
	const char *list = "";

	for (size_t i = 0; i < gen->spec->job.range.dimensions; i++) {
		is_needed |= sizes[i] != 0;
		list = gen_text(gen, "%s%s%" PRIu64, list, i ? ", " : "", sizes[i]);
	}
	if (!is_needed)
		return "NULL";
	gen_line(gen, "size_t %s[] = {%s};", name, list);
	return name;
}

void gen_launch(struct generator *gen)
{
	const struct launch_job *job = &gen->spec->job;
	const char **objects = must(arena_alloc(gen->arena, job->argument_count, sizeof *objects));

	if (job->argument_count)
		fputc('\n', gen->out);
	for (size_t i = 0; i < job->argument_count; i++)
		set_argument(gen, i, objects);
	if (job->has_pointers)
		gen_line(gen, "svm_declare(kernel);");
	fputc('\n', gen->out);

	const char *offset = declare_sizes(gen, "offset", job->range.offset, false);
	const char *global = declare_sizes(gen, "global", job->range.global, true);
	const char *local = declare_sizes(gen, "local", job->range.local, false);
	gen_line(gen,
		 "CHECK(clEnqueueNDRangeKernel(queue, kernel, %" PRIu64
		 ", %s, %s, %s, 0, NULL, NULL));",
		 job->range.dimensions, offset, global, local);
	gen_line(gen, "CHECK(clFinish(queue));");
}
