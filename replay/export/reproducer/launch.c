/* The part of a reproducer that sets the arguments and runs the kernel. */
#include <inttypes.h>

#include "lib/base/opencl.h"
#include "lib/clc/types/value.h"
#include "lib/util/buffer.h"
#include "replay/export/reproducer/draft.h"
#include "tools/view/value.h"

/* A larger value goes into a file. */
#define MOST_LISTED_BYTES 32
#define BYTES_IN_LINE 16

static const struct {
	uint64_t value;
	const char *name;
} sampler_constants[] = {
	{NAMED(CL_ADDRESS_NONE)},   {NAMED(CL_ADDRESS_CLAMP_TO_EDGE)},	 {NAMED(CL_ADDRESS_CLAMP)},
	{NAMED(CL_ADDRESS_REPEAT)}, {NAMED(CL_ADDRESS_MIRRORED_REPEAT)}, {NAMED(CL_FILTER_NEAREST)},
	{NAMED(CL_FILTER_LINEAR)},
};

static const char *sampler_constant(struct draft *draft, uint32_t value)
{
	for (size_t i = 0; i < COUNT_OF(sampler_constants); i++)
		if (sampler_constants[i].value == value)
			return sampler_constants[i].name;
	return draft_text(draft, "0x%" PRIx32, value);
}

static const char *by_address(struct draft *draft, const char *variable)
{
	return draft_text(draft, "sizeof %s, &%s", variable, variable);
}

/* These declare what an argument needs, and return the size and the value for clSetKernelArg(). */

static const char *sampler_argument(struct draft *draft, const char *name, struct bytes value)
{
	struct sampler sampler;

	memcpy(&sampler, value.data, sizeof sampler);
	draft_line(draft, "cl_sampler %s = CREATE(clCreateSampler, context, %s,\n\t\t%s, %s);",
		   name, sampler.normalized ? "CL_TRUE" : "CL_FALSE",
		   sampler_constant(draft, sampler.addressing),
		   sampler_constant(draft, sampler.filter));
	return by_address(draft, name);
}

/* NULL unless C can spell the number exactly. */
static const char *literal_of(struct draft *draft, const struct type *type, const uint8_t *bytes)
{
	if (type->kind != TYPE_SIGNED && type->kind != TYPE_UNSIGNED && type->kind != TYPE_FLOAT)
		return NULL;

	uint64_t bits = value_load(type, bytes);
	const char *digits = draft_text(draft, "%s", value_decimal(type, bits).text);
	if (type->kind != TYPE_FLOAT)
		return bits == UINT64_C(1) << 63
			       ? NULL
			       : draft_text(draft, "%s%s", digits,
					    type->kind == TYPE_UNSIGNED ? "u" : "");
	if (type->size == 2 || !isfinite(value_number(type, bits)))
		return NULL;
	/* The shortest digits were found by way of a double, so that is how they are read. */
	return draft_text(draft, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static const char *byte_list(struct draft *draft, struct bytes value)
{
	struct buffer buffer;
	FILE *out = buffer_open(&buffer);

	for (size_t i = 0; i < value.size; i++)
		fprintf(out, "%s0x%02x",
			!i		    ? ""
			: i % BYTES_IN_LINE ? ", "
					    : ",\n\t\t",
			((const uint8_t *)value.data)[i]);
	return buffer_close(&buffer, draft->arena).data;
}

/* `type` is NULL if it is not known. */
static const char *value_argument(struct draft *draft, const char *name, const struct type *type,
				  struct bytes value)
{
	bool may_point = draft->scene->job.has_pointers && value.size >= sizeof(uint64_t);
	const char *literal = type && !may_point ? literal_of(draft, type, value.data) : NULL;

	if (literal) {
		draft_line(draft, "cl_%s %s = %s;", type_scalar(type->kind, type->size)->name, name,
			   literal);
		return by_address(draft, name);
	}
	if (type)
		draft_line(draft, "%s",
			   code_comment(element_text(type, value.data, value.size, draft->arena),
					draft->arena));
	if (value.size && value.size <= MOST_LISTED_BYTES) {
		draft_line(draft, "unsigned char %s[] = {%s};", name, byte_list(draft, value));
	} else {
		draft_file(draft, draft_text(draft, "data/%s.value", name), value);
		draft_line(draft, "void *%s = load(\"data/%s.value\", %zu);", name, name,
			   value.size);
	}
	if (may_point)
		draft_line(draft, "to_present_addresses(%s, %zu);", name, value.size);
	return draft_text(draft, "%zu, %s", value.size, name);
}

/* Returns the variable that holds the memory object. */
static const char *object_of(struct draft *draft, size_t index, const char **objects)
{
	const struct job_argument *arguments = draft->scene->job.arguments,
				  *argument = &arguments[index];
	const struct block *block = &draft->scene->job.blocks[argument->block];
	const char *name = draft_text(draft, "arg%zu", index);
	const char *object = draft->names[argument->block], *made = NULL;

	for (size_t i = 0; i < index; i++)
		if (objects[i] && arguments[i].object == argument->object &&
		    arguments[i].offset == argument->offset)
			return objects[i];
	if (block->kind == BLOCK_BUFFER && argument->size != block->size)
		made = draft_text(draft, "sub_buffer(%s, %" PRIu64 ", %" PRIu64 ")", object,
				  argument->offset, argument->size);
	if (argument->kind == ARG_IMAGE &&
	    memcmp(&argument->image, &block->image, sizeof block->image) != 0)
		made = draft_image(draft, name, &argument->image, argument->flags,
				   made ? made : object, NULL);
	if (!made)
		return object;
	draft_line(draft, "cl_mem %s = %s;", name, made);
	return name;
}

static void set_argument(struct draft *draft, size_t index, const char **objects)
{
	const struct job_argument *argument = &draft->scene->job.arguments[index];
	const struct parameter_type *parameter = &draft->scene->signature->parameters[index];
	bool is_typed = parameter->type && !parameter->is_pointer &&
			parameter->type->size == argument->size;
	const char *name = draft_text(draft, "arg%zu", index), *function = "clSetKernelArg", *rest;

	if (argument->kind == ARG_SAMPLER) {
		rest = sampler_argument(draft, name, argument->value);
	} else if (argument->kind == ARG_VALUE) {
		rest = value_argument(draft, name, is_typed ? parameter->type : NULL,
				      argument->value);
	} else if (argument->kind == ARG_EMPTY) {
		rest = draft_text(draft, "%" PRIu64 ", NULL", argument->size);
	} else if (draft->scene->job.blocks[argument->block].kind == BLOCK_SVM) {
		function = "clSetKernelArgSVMPointer";
		rest = draft_text(draft, "%s + %" PRIu64, draft->names[argument->block],
				  argument->offset);
	} else {
		rest = by_address(draft, objects[index] = object_of(draft, index, objects));
	}

	const char *declaration =
		draft_text(draft, "%s%s %s", parameter->space == SPACE_LOCAL ? "local " : "",
			   parameter->written, parameter->name);
	draft_line(draft, "CHECK(%s(kernel, %zu, %s));%s%s", function, index, rest,
		   *parameter->name ? " " : "",
		   *parameter->name ? code_comment(declaration, draft->arena) : "");
}

/* Returns the array's name, or "NULL" if it would be all zeros. */
static const char *declare_sizes(struct draft *draft, const char *name, const uint64_t *sizes,
				 bool is_needed)
{
	const char *list = "";

	for (size_t i = 0; i < draft->scene->job.range.dimensions; i++) {
		is_needed |= sizes[i] != 0;
		list = draft_text(draft, "%s%s%" PRIu64, list, i ? ", " : "", sizes[i]);
	}
	if (!is_needed)
		return "NULL";
	draft_line(draft, "size_t %s[] = {%s};", name, list);
	return name;
}

void draft_launch(struct draft *draft)
{
	const struct launch_job *job = &draft->scene->job;
	const char **objects =
		must(arena_alloc(draft->arena, job->argument_count, sizeof *objects));

	if (job->argument_count)
		fputc('\n', draft->out);
	for (size_t i = 0; i < job->argument_count; i++)
		set_argument(draft, i, objects);
	if (job->has_pointers)
		draft_line(draft, "svm_declare(kernel);");
	fputc('\n', draft->out);

	const char *offset = declare_sizes(draft, "offset", job->range.offset, false);
	const char *global = declare_sizes(draft, "global", job->range.global, true);
	const char *local = declare_sizes(draft, "local", job->range.local, false);
	draft_line(draft,
		   "CHECK(clEnqueueNDRangeKernel(queue, kernel, %" PRIu64
		   ", %s, %s, %s, 0, NULL, NULL));",
		   job->range.dimensions, offset, global, local);
	draft_line(draft, "CHECK(clFinish(queue));");
}
