#include "tools/subcommand.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/text_buffer.h"
#include "tools/terminal.h"

void print_diagnostic(const char *format, ...)
{
	SCOPED_ARENA(arena);
	struct text_buffer line;
	char text[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	progress_clear();
	fflush(stdout);
	fputs("cldiverge: ", text_buffer_open(&line));
	print_line(line.out, text);
	fputc('\n', line.out);
	/* The line goes out in one write, because the ranks of a job share a terminal. */
	fputs(text_buffer_close(&line, &arena).data, stderr);
}

/*
 * For a '?' or ':' from getopt_long(), before which optind was `before`. If the option asks for
 * help, prints that and exits.
 */
static void describe_bad_option(const struct subcommand *subcommand, int argc, char **argv,
				int before, int option, struct error *err)
{
	const char letter[] = {'-', (char)optopt, '\0'};
	bool is_long = optind > before && strncmp(argv[optind - 1], "--", 2) == 0;
	const char *name = is_long ? argv[optind - 1] : letter;

	if (strcmp(name, "-h") == 0 || strcmp(name, "--help") == 0) {
		fputs(subcommand->help, stdout);
		exit(EXIT_SAME);
	}
	if (option == ':')
		error_set(err, "%s: option %s needs a value", subcommand->name, name);
	/* getopt took a flag such as -cl-mad-enable for -c -l ..., and is still in that word. */
	else if (optopt == 'c' && optind < argc && strncmp(argv[optind], "-cl-", 4) == 0)
		error_set(err,
			  "%s: %s is a build flag; those follow an option such as --add-flags, "
			  "all in one pair of quotes",
			  subcommand->name, argv[optind]);
	else
		error_set(err, "%s: unknown option %s; see 'cldiverge %s --help'", subcommand->name,
			  name, subcommand->name);
}

int next_good_option(const struct subcommand *subcommand, int argc, char **argv,
		     const char *letters, const struct option *options, struct error *err)
{
	char all_letters[64];

	/* A leading ':', after any '+', makes getopt tell a missing value from a bad option. */
	if (letters[0] == '+')
		snprintf(all_letters, sizeof all_letters, "+:%s", letters + 1);
	else
		snprintf(all_letters, sizeof all_letters, ":%s", letters);
	opterr = 0;
	for (;;) {
		/*
		 * After an error no letters are accepted, because the rest of a bad word could pass
		 * for an option with a value, such as -o.
		 */
		int before = optind;
		int option = getopt_long(argc, argv, *err->text ? ":" : all_letters, options, NULL);

		if (option != '?' && option != ':')
			return option;
		if (!*err->text)
			describe_bad_option(subcommand, argc, argv, before, option, err);
	}
}

int next_option(const struct subcommand *subcommand, int argc, char **argv, const char *letters,
		const struct option *options)
{
	struct error err = {""};
	int option = next_good_option(subcommand, argc, argv, letters, options, &err);

	if (*err.text)
		exit(trouble("%s", err.text));
	return option;
}
