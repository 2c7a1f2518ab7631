#include "tools/view/junit.h"

#include <errno.h>
#include <inttypes.h>

#include "lib/store/destination.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

#define LOG_LINES 20
#define MAX_TEXT_LENGTH 8192

/*
 * Escapes text that was printed for a terminal, and drops its colours. Any control characters from
 * a capture have been escaped already.
 */
static void put_escaped(FILE *out, const char *text)
{
	static const char specials[] = "&<>\"";
	static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
	const char *end = text + strlen(text), *stop = MIN(end - text, MAX_TEXT_LENGTH) + text;

	for (size_t length; text < stop; text += length) {
		const char *special = strchr(specials, *text);

		length = MAX(utf8_length(text, (size_t)(end - text)), 1);
		if (*text == '\033')
			length = strcspn(text, "m") + 1;
		else if (special)
			fputs(entities[special - specials], out);
		/* XML has no U+FFFE and U+FFFF. */
		else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3))
			fputs("\xef\xbf\xbd", out);
		else
			fwrite(text, 1, length, out);
	}
	if (text < end)
		fputs("...", out);
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
	SCOPED_ARENA(arena);
	struct text_buffer printed;

	print_line(text_buffer_open(&printed), value);
	fprintf(out, " %s=\"", name);
	put_escaped(out, text_buffer_close(&printed, &arena).data);
	fputc('"', out);
}

static void put_counts(FILE *out, const struct junit_counts *counts)
{
	fprintf(out,
		" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
		"\" skipped=\"%" PRIu64 "\">\n",
		counts->tests, counts->failures, counts->errors, counts->skipped);
}

struct test_case {
	const char *name;
	enum verdict verdict;
	/* Both are safe to print. */
	const char *message, *details;
};

static void put_case(FILE *out, const char *suite, const struct test_case *test)
{
	static const char *const elements[VERDICTS] = {[VERDICT_DIVERGED] = "failure",
						       [VERDICT_FAILED] = "error",
						       [VERDICT_SKIPPED] = "skipped"};
	const char *element = elements[test->verdict];

	fputs("    <testcase", out);
	put_attribute(out, "classname", suite);
	put_attribute(out, "name", test->name);
	fputs(">\n      ", out);
	if (element) {
		fprintf(out, "<%s message=\"", element);
		put_escaped(out, test->message);
		fputs("\">", out);
	} else {
		element = "system-out";
		fputs("<system-out>", out);
		put_escaped(out, test->message);
		if (*test->details)
			fputc('\n', out);
	}
	put_escaped(out, test->details);
	fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void count_case(struct junit_counts *counts, enum verdict verdict)
{
	counts->tests++;
	if (verdict == VERDICT_DIVERGED)
		counts->failures++;
	else if (verdict == VERDICT_FAILED)
		counts->errors++;
	else if (verdict == VERDICT_SKIPPED)
		counts->skipped++;
}

static void put_suite(struct junit *junit, const char *name, const struct test_case *tests,
		      size_t count)
{
	struct junit_counts counts = {0};
	FILE *out = junit->suites.out;

	for (size_t i = 0; i < count; i++) {
		count_case(&counts, tests[i].verdict);
		count_case(&junit->counts, tests[i].verdict);
	}
	fputs("  <testsuite", out);
	put_attribute(out, "name", name);
	put_counts(out, &counts);
	for (size_t i = 0; i < count; i++)
		put_case(out, name, &tests[i]);
	fputs("  </testsuite>\n", out);
}

static const char *kernel_details(const struct kernel_summary *kernel, struct side_names names,
				  struct arena *arena)
{
	struct text_buffer text;
	FILE *out = text_buffer_open(&text);

	for (enum verdict verdict = VERDICT_DIVERGED; verdict < VERDICTS; verdict++) {
		const struct first_of_verdict *first = &kernel->first[verdict];

		if (!kernel->counts.of[verdict])
			continue;
		fprintf(out, "First %s: launch %" PRIu64 "%s", verdict_names[verdict],
			first->launch, first->reason ? ": " : "");
		print_line(out, first->reason ? first->reason : "");
		fputc('\n', out);
		print_log(out, first->log, LOG_LINES);
	}
	if (kernel->worst.result.kernel)
		print_divergence(out, "Worst", &kernel->worst.result, true, names);
	return text_buffer_close(&text, arena).data;
}

/* A kernel passes only if every one of its launches did. */
static struct test_case kernel_case(const struct kernel_summary *kernel, struct side_names names,
				    struct arena *arena)
{
	struct test_case test = {kernel->name, .details = kernel_details(kernel, names, arena)};
	struct text_buffer message;

	for (enum verdict verdict = VERDICT_SKIPPED; verdict >= VERDICT_DIVERGED; verdict--)
		if (kernel->counts.of[verdict])
			test.verdict = verdict;
	print_verdict_counts(text_buffer_open(&message), &kernel->counts);
	if (test.verdict)
		fprintf(message.out, "; first %s: launch %" PRIu64, verdict_names[test.verdict],
			kernel->first[test.verdict].launch);
	test.message = text_buffer_close(&message, arena).data;
	return test;
}

void junit_add_suite(struct junit *junit, const char *name, const struct summary *summary,
		     struct side_names names)
{
	SCOPED_ARENA(arena);
	struct test_case *tests = NULL;
	size_t count = 0;

	if (!junit->file)
		return;
	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		*APPEND(&arena, tests, count) = kernel_case(at, names, &arena);
	put_suite(junit, name, tests, count);
}

void junit_add_error(struct junit *junit, const char *text)
{
	if (!junit->file)
		return;
	print_line(junit->errors.out, text);
	fputc('\n', junit->errors.out);
}

int junit_open(struct junit *junit, const char *path, const char *subcommand, struct error *err)
{
	*junit = (struct junit){path, .subcommand = subcommand};
	if (!path)
		return 0;
	/* Protects a capture from `--junit *.db`, where the name of the XML file was forgotten. */
	if (file_holds_other_data(path, "<testsuite"))
		return fail(err, "--junit: %s exists, and is not XML with test results", path);
	junit->file = fopen(path, "we");
	if (!junit->file)
		return fail(err, "--junit: %s: %s", path, strerror(errno));
	text_buffer_open(&junit->suites);
	text_buffer_open(&junit->errors);
	return 0;
}

int junit_close(struct junit *junit, int status)
{
	static const struct test_case conclusions[] = {
		[EXIT_SAME] = {.verdict = VERDICT_IDENTICAL, .message = "nothing differs"},
		[EXIT_DIFFERENT] = {.verdict = VERDICT_DIVERGED,
				    .message = "something differs, or a fault was found"},
		[EXIT_TROUBLE] = {.verdict = VERDICT_FAILED,
				  .message = "not everything could be compared"},
	};
	SCOPED_ARENA(arena);
	struct test_case whole = conclusions[status];

	if (!junit->file)
		return status;

	const char *name = must(arena_printf(&arena, "cldiverge %s", junit->subcommand));
	whole.name = "whole run";
	whole.details = text_buffer_close(&junit->errors, &arena).data;
	put_suite(junit, name, &whole, 1);
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", junit->file);
	put_attribute(junit->file, "name", name);
	put_counts(junit->file, &junit->counts);
	fprintf(junit->file, "%s</testsuites>\n",
		(const char *)text_buffer_close(&junit->suites, &arena).data);

	bool has_failed = ferror(junit->file);
	if (fclose(junit->file) == 0 && !has_failed)
		return status;
	print_diagnostic("--junit: %s: %s", junit->path, strerror(errno));
	return status == EXIT_SAME ? EXIT_TROUBLE : status;
}

int junit_refuse(const char *path, const char *subcommand, const char *reason)
{
	struct junit junit;
	struct error ignored;

	junit_open(&junit, path, subcommand, &ignored);
	junit_add_error(&junit, reason);
	return junit_close(&junit, trouble("%s", reason));
}
