/*
 * Finds the arguments passed by value, and the members of such structs, that the kernel's
 * preprocessed body never names. A forgotten count or offset often shows in that way.
 */
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"

/* `member` may be NULL. A use of the whole struct counts for each of its members. */
static bool is_named(const struct syntax *syntax, const char *parameter, const char *member)
{
	struct scanner scanner =
		syntax_scan(syntax, syntax->kernel->body_begin, syntax->kernel->end);

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (!token_is(token, parameter))
			continue;
		if (!member || !token_is(scan_nonblank(&scanner), ".") ||
		    token_is(scan_nonblank(&scanner), member))
			return true;
	}
	return false;
}

static void add_unused(const struct launch_analysis *analysis, const struct syntax *syntax,
		       const struct parameter_type *parameter, struct string_set *names)
{
	const struct type *type = parameter->type;

	if (!is_named(syntax, parameter->name, NULL)) {
		string_set_add(names, analysis_printf(analysis, "%s", parameter->name),
			       analysis->result_arena);
		return;
	}
	for (size_t i = 0; type && type->kind == TYPE_STRUCT && i < type->count; i++) {
		const char *member = type->members[i].name;

		if (*member && !is_named(syntax, parameter->name, member))
			string_set_add(names,
				       analysis_printf(analysis, "%s.%s", parameter->name, member),
				       analysis->result_arena);
	}
}

void observe_unused_arguments(const struct launch_analysis *analysis,
			      struct unused_arguments_fact *fact)
{
	const struct command *command = &analysis->launch->command;
	const struct code *code = analysis_code(analysis, &analysis->sides[OTHER].setup, NULL);

	if (!code || !code_is_fully_parsed(code))
		return;
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct parameter_type *parameter = &analysis->signature->parameters[i];

		if (command->arguments[i].kind == ARG_VALUE && !parameter->is_pointer &&
		    *parameter->name)
			add_unused(analysis, code_syntax(code), parameter, &fact->names);
	}
	fact->fact.answer = yes_or_no(fact->names.count);
}
