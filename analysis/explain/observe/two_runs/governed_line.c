/* The line is that of the first use. If there are uses on several lines, it is a guess. */
#include "analysis/explain/observe/two_runs/governed_line.h"

#include "analysis/explain/observe/source_search.h"
#include "lib/clc/lexer.h"

struct uses {
	/* Names, separated by spaces. */
	const char *names;
	uint64_t first_line, last_line;
};

static void note_uses(struct uses *uses, struct token token, uint64_t line)
{
	if (token.kind == TOKEN_NAME && token_is_among(token, uses->names)) {
		if (!uses->first_line)
			uses->first_line = line;
		uses->last_line = line;
	}
	if (token.kind != TOKEN_DIRECTIVE)
		return;

	struct scanner directive = scanner_of_directive(token);
	for (struct token part; (part = scan_nonblank(&directive)).kind;)
		note_uses(uses, part, line);
}

/* The kernel's parameter list is passed over. */
static struct uses uses_in_kernel(const struct launch_analysis *analysis, struct bytes text,
				  const char *names)
{
	const struct signature *signature = analysis->signature;
	struct scanner scanner = scanner_of_file(text);
	struct uses uses = {.names = names};
	bool is_in_body = false;
	uint64_t line = 1;

	for (struct token token;
	     line <= signature->last_line && (token = scan_token(&scanner)).kind;) {
		is_in_body |= line >= signature->first_line && token_is(token, "{");
		if (is_in_body)
			note_uses(&uses, token, line);
		for (size_t i = 0; i < token.length; i++)
			if (token.text[i] == '\n')
				line++;
	}
	return uses;
}

static const char *names_of(const struct host_change *change)
{
	switch (change->kind) {
	case HOST_WORK_GROUP:
		return "get_local_size get_local_id get_group_id get_num_groups";
	case HOST_RANGE:
	case HOST_OFFSET:
		return "get_global_size get_global_id get_group_id get_num_groups";
	case HOST_KERNEL:
	case HOST_SOURCE:
		return NULL;
	default:
		return change->name;
	}
}

void find_governed_line(const struct launch_analysis *analysis, struct host_change *change)
{
	const struct program_text *text = source_of_kernel(analysis);
	const char *names = names_of(change);

	if (!text || !names)
		return;

	struct uses uses = uses_in_kernel(analysis, text->bytes, names);
	change->location = source_line_location(analysis, text, uses.first_line);
	change->is_line_guessed = uses.last_line != uses.first_line;
	if (change->kind != HOST_DEFINE || uses.first_line)
		return;
	change->location = source_find(analysis, names, true);
	if (!change->location.line)
		change->location = source_find(analysis, names, false);
	change->is_line_guessed = true;
}
