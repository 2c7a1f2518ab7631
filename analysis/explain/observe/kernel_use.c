/*
 * Finds what the kernel uses from the functions that it reaches, after preprocessing. Comments,
 * skipped branches of an #if and the program's other kernels do not count. Where there is no whole
 * tree, the names in all texts still rule out what the program has nowhere.
 */
#include "analysis/explain/observe/kernel_use.h"

#include "analysis/explain/observe/observe.h"
#include "analysis/instrument/code.h"

struct opened_code {
	struct setup setup;
	const struct code *code;
	const char *reason;
	struct opened_code *next;
};

const struct code *analysis_code(const struct launch_analysis *analysis, const struct setup *setup,
				 const char **reason)
{
	struct opened_code *opened = analysis->shared->codes;

	while (opened &&
	       (opened->setup.target != setup->target || opened->setup.side != setup->side))
		opened = opened->next;
	if (!opened) {
		opened = must(arena_alloc(analysis->result_arena, 1, sizeof *opened));
		opened->setup = *setup;
		opened->code = code_open(analysis->runner, analysis->launch, &opened->setup,
					 analysis->has_program_variables, &opened->reason,
					 analysis->result_arena);
		opened->next = analysis->shared->codes;
		analysis->shared->codes = opened;
	}
	if (reason)
		*reason = opened->reason;
	return opened->code;
}

static uint64_t features_of_keyword(struct token name)
{
	if (token_is_among(name, "local __local"))
		return USES_LOCAL_MEMORY;
	if (token_is_among(name, "restrict __restrict __restrict__"))
		return USES_RESTRICT;
	if (token_is_among(name, "volatile __volatile __volatile__"))
		return USES_VOLATILE;
	return token_is_among(name, "asm __asm __asm__") ? USES_ASSEMBLY : 0;
}

bool is_directed_rounding(struct token name)
{
	return (token_begins_with(name, "convert_") || token_begins_with(name, "vstore")) &&
	       token_contains(name, "_rt") && !token_contains(name, "_rte");
}

static uint64_t features_of_builtin(struct token name)
{
	/* The first prefix that fits counts. */
	static const struct {
		const char *prefix;
		uint64_t features;
	} builtins[] = {
		{"atomic_work_item_fence", USES_FENCES},
		{"atomic_", USES_ATOMICS},
		{"atom_", USES_ATOMICS},
		{"__sync_", USES_ATOMICS},
		{"__atomic_", USES_ATOMICS},
		{"__c11_atomic_", USES_ATOMICS},
		{"__opencl_atomic_", USES_ATOMICS},
		{"barrier", USES_BARRIERS},
		{"work_group_barrier", USES_BARRIERS},
		{"mem_fence", USES_FENCES},
		{"read_mem_fence", USES_FENCES},
		{"write_mem_fence", USES_FENCES},
		{"get_local_", USES_GROUP_IDS},
		{"get_enqueued_local_size", USES_GROUP_IDS},
		{"get_group_id", USES_GROUP_IDS},
		{"get_num_groups", USES_GROUP_IDS},
		{"work_group_scan", USES_GROUP_SCANS},
		{"work_group_broadcast", USES_GROUP_SCANS},
		{"work_group_", USES_GROUP_REDUCTIONS},
		{"async_work_group_", USES_ASYNC_COPIES},
		{"read_imagef", USES_IMAGE_READS | USES_FLOAT_IMAGES},
		{"read_imageh", USES_IMAGE_READS | USES_FLOAT_IMAGES},
		{"read_image", USES_IMAGE_READS},
		{"write_imagef", USES_IMAGE_WRITES | USES_FLOAT_IMAGES},
		{"write_imageh", USES_IMAGE_WRITES | USES_FLOAT_IMAGES},
		{"write_image", USES_IMAGE_WRITES},
		{"native_", USES_APPROXIMATIONS},
		{"half_", USES_APPROXIMATIONS},
		{"fast_", USES_APPROXIMATIONS},
	};

	if (token_contains(name, "sub_group"))
		return USES_SUB_GROUPS;
	if (is_directed_rounding(name))
		return USES_DIRECTED_ROUNDING;
	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (token_begins_with(name, builtins[i].prefix))
			return builtins[i].features;
	return 0;
}

/* Calls are read from the text, since a tree lacks those of a function that Clang does not know. */
static uint64_t features_of_function(const struct syntax *syntax,
				     const struct syntax_function *function)
{
	struct scanner scanner = syntax_scan(syntax, function->begin, function->end);
	uint64_t features = 0;

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token.kind != TOKEN_NAME)
			continue;
		features |= features_of_keyword(token);
		if (syntax_offset(syntax, token.text) > function->body_begin &&
		    token_is(peek_nonblank(scanner), "(") && !syntax_function_named(syntax, token))
			features |= features_of_builtin(token);
	}
	return features;
}

static uint64_t features_reached(const struct syntax *syntax)
{
	uint64_t features = 0;

	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].is_reached && syntax->functions[i].body_begin)
			features |= features_of_function(syntax, &syntax->functions[i]);
	/* A typedef can hide the keyword. */
	for (size_t i = 0; i < syntax->node_count; i++)
		if (syntax->nodes[i]->type_flags & TYPE_FLAG_LOCAL)
			features |= USES_LOCAL_MEMORY;
	return features;
}

static uint64_t features_named(struct scanner scanner)
{
	uint64_t features = 0;

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token.kind == TOKEN_DIRECTIVE)
			features |= features_named(scanner_of_directive(token));
		else if (token.kind == TOKEN_NAME)
			features |= features_of_keyword(token) | features_of_builtin(token);
	}
	return features;
}

static uint64_t features_named_anywhere(const struct launch_analysis *analysis)
{
	struct flags flags = analysis_flags(analysis, &analysis->check_side.setup);
	uint64_t features = 0;

	for (size_t i = 0; i < analysis->texts.count; i++)
		features |= features_named(scanner_of_file(analysis->texts.items[i].bytes));
	for (size_t i = 0; i < flags.count; i++) {
		const char *value = flags.items[i].value;

		if (value)
			features |= features_named(
				scanner_of_file((struct bytes){value, strlen(value)}));
	}
	return features;
}

const struct kernel_use_fact *analysis_kernel_use(const struct launch_analysis *analysis)
{
	if (analysis->shared->kernel_use)
		return analysis->shared->kernel_use;

	struct kernel_use_fact *use = must(arena_alloc(analysis->scratch, 1, sizeof *use));
	if (analysis->texts.count) {
		const struct code *code =
			analysis_code(analysis, &analysis->check_side.setup, NULL);
		bool is_whole = code && code_is_fully_parsed(code);

		use->used = code ? features_reached(code_syntax(code)) : 0;

		uint64_t possible = use->used | (is_whole ? 0 : features_named_anywhere(analysis));
		/* Inline assembly can do anything. */
		use->unused = possible & USES_ASSEMBLY ? 0 : ~possible & UINT32_MAX;
		if (is_whole && use->unused)
			use->fact.answer = ANSWER_YES;
	}
	analysis->shared->kernel_use = use;
	return use;
}

void observe_kernel_use(const struct launch_analysis *analysis, struct kernel_use_fact *fact)
{
	const struct kernel_use_fact *use = analysis_kernel_use(analysis);

	fact->fact.answer = use->fact.answer;
	fact->used = use->used;
	fact->unused = use->unused;
}
