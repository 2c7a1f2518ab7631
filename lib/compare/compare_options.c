/* Parses the options of a comparison, and matches --type and --expect against arguments. */
#include "lib/compare/compare_options.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "lib/base/number.h"
#include "lib/compare/expectation.h"
#include "lib/util/util.h"

static const struct {
	const char *option, *form;
} rule_kinds[] = {
	[RULE_TYPE] = {"--type", "KERNEL:ARG=TYPE"},
	[RULE_EXPECT] = {"--expect", "ARG=FILE"},
};

int compare_options_set_ulp(struct compare_options *options, const char *text, struct error *err)
{
	if (!number_parse(text, &options->tolerance.ulp))
		return fail(err, "--ulp takes a whole number from 0 up, not '%s'", text);
	options->tolerance.has_ulp = true;
	return 0;
}

static int parse_bound(const char *option, const char *text, double *bound, bool *given,
		       struct error *err)
{
	char *end;

	*bound = strtod(text, &end);
	if (end == text || *end || !isfinite(*bound) || *bound < 0)
		return fail(err, "%s takes a number from 0 up, such as 1e-6, not '%s'", option,
			    text);
	*given = true;
	return 0;
}

int compare_options_set_rel(struct compare_options *options, const char *text, struct error *err)
{
	return parse_bound("--rel", text, &options->tolerance.rel, &options->tolerance.has_rel,
			   err);
}

int compare_options_set_abs(struct compare_options *options, const char *text, struct error *err)
{
	return parse_bound("--abs", text, &options->tolerance.abs, &options->tolerance.has_abs,
			   err);
}

/* Reads "[KERNEL:]ARG=" and returns what follows it, or NULL. */
static const char *parse_argument_spec(struct rule *rule, struct arena *arena, struct error *err)
{
	size_t length = strcspn(rule->text, "=");
	char *spec = must(arena_copy(arena, rule->text, length)), *colon = strrchr(spec, ':');
	const char *argument = colon ? colon + 1 : spec;

	if (!rule->text[length] || !rule->text[length + 1] || !*argument || colon == spec) {
		error_set(err, "%s takes %s, not '%s'", rule_kinds[rule->kind].option,
			  rule_kinds[rule->kind].form, rule->text);
		return NULL;
	}
	if (colon)
		*colon = '\0';
	rule->kernel = colon ? spec : "*";
	rule->parameter = number_parse(argument, &rule->index) ? NULL : argument;
	return rule->text + length + 1;
}

static int add_rule(struct compare_options *options, struct rule *rule, struct arena *arena)
{
	rule->next = options->rules;
	options->rules = must(arena_copy(arena, rule, sizeof *rule));
	return 0;
}

int compare_options_add_type(struct compare_options *options, const char *text, struct arena *arena,
			     struct error *err)
{
	struct rule rule = {.kind = RULE_TYPE, .text = must(arena_strdup(arena, text))};
	const char *name = parse_argument_spec(&rule, arena, err);

	if (!name)
		return -1;
	rule.type = type_named(must(arena_copy(arena, name, strcspn(name, "*"))), arena);
	if (!rule.type && strcmp(name, "inferred") != 0)
		return fail(err,
			    "--type: unknown type '%s'; give a scalar or vector of OpenCL C, such "
			    "as float or uchar4, or 'bytes' or 'inferred'",
			    name);
	return add_rule(options, &rule, arena);
}

int compare_options_add_expect(struct compare_options *options, const char *text,
			       struct arena *arena, struct error *err)
{
	struct rule rule = {.kind = RULE_EXPECT, .text = must(arena_strdup(arena, text))};
	const char *path = parse_argument_spec(&rule, arena, err);

	if (!path)
		return -1;
	rule.expectation = expectation_load(path, arena, err);
	if (!rule.expectation)
		return -1;
	return add_rule(options, &rule, arena);
}

void compare_options_forget_used(const struct compare_options *options)
{
	for (struct rule *rule = options->rules; rule; rule = rule->next)
		rule->used = false;
}

int compare_options_check_used(const struct compare_options *options, struct error *err)
{
	for (const struct rule *rule = options->rules; rule; rule = rule->next)
		if (!rule->used)
			return fail(err,
				    "%s %s matches no buffer or image of the launches looked at",
				    rule_kinds[rule->kind].option, rule->text);
	return 0;
}

/*
 * Returns 1 if the rule names the argument, 0 if not, or -1. If the rule gives a name and the name
 * of the parameter is unknown, returns `if_nameless`.
 */
static int rule_matches(const struct rule *rule, struct types *types, const struct command *launch,
			size_t argument, bool if_nameless, struct error *err)
{
	const struct kernel *kernel =
		reader_kernel(types_reader(types), launch->launch.kernel, err);

	if (!kernel)
		return -1;
	if (fnmatch(rule->kernel, kernel->name, 0) != 0)
		return 0;
	if (!rule->parameter)
		return rule->index == argument;

	const char *name = parameter_name(&kernel->parameters[argument]);
	if (!*name) {
		const struct signature *signature = types_signature(types, launch, err);

		if (!signature)
			return -1;
		name = signature->parameters[argument].name;
	}
	return *name ? strcmp(name, rule->parameter) == 0 : if_nameless;
}

int rule_find(const struct compare_options *options, enum rule_kind kind, struct types *types,
	      const struct command *launch, size_t argument, const struct rule **found,
	      struct error *err)
{
	*found = NULL;
	for (struct rule *rule = options->rules; rule; rule = rule->next) {
		if (rule->kind != kind)
			continue;

		int matches = rule_matches(rule, types, launch, argument, false, err);
		if (matches < 0)
			return -1;
		if (!matches)
			continue;
		rule->used = true;
		if (!*found)
			*found = rule;
	}
	return 0;
}

int compare_options_mark_used(const struct compare_options *options, struct types *types,
			      const struct command *launch, struct error *err)
{
	for (struct rule *rule = options->rules; rule; rule = rule->next)
		for (size_t i = 0; !rule->used && i < launch->argument_count; i++) {
			if (!launch->arguments[i].memory)
				continue;

			/* A name that is unknown here may be known where the kernel is built. */
			int matches = rule_matches(rule, types, launch, i, true, err);
			if (matches < 0)
				return -1;
			rule->used = matches;
		}
	return 0;
}
