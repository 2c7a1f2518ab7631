/*
 * The `cldiverge` command: finds the subcommand in a table and runs it.
 *
 * tools/ parses options and words all output, as text, JSON or HTML. The work is done by lib/,
 * replay/ and analysis/, which return data and print nothing. A subcommand is a struct subcommand,
 * in a file or a folder of its name. All of them share:
 *
 *   subcommand  exit statuses, option parsing and messages on stderr
 *   json        JSON values, and one object that is streamed to stdout
 *   terminal    colours and the progress bar
 *   options/    the groups of options that several subcommands take
 *   processes/  takes a subcommand through all processes of a recording
 *   view/       the text and JSON that several subcommands print
 */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/subcommand.h"

static const struct subcommand *const subcommands[] = {
	&record_subcommand,  &devices_subcommand, &show_subcommand,  &replay_subcommand,
	&combine_subcommand, &diff_subcommand,	  &audit_subcommand, &explain_subcommand,
	&export_subcommand,  &report_subcommand,  &check_subcommand,
};

static const struct subcommand *find_subcommand(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(subcommands); i++)
		if (strcmp(subcommands[i]->name, name) == 0)
			return subcommands[i];
	return NULL;
}

static void print_help(void)
{
	puts("Usage: cldiverge COMMAND [OPTION...]\n\n"
	     "Records an OpenCL application, replays its launches on another device or with other\n"
	     "flags, and shows where the results diverge.\n\n"
	     "Commands:");
	for (size_t i = 0; i < COUNT_OF(subcommands); i++)
		printf("  %-9s %s\n", subcommands[i]->name, subcommands[i]->summary);
	puts("\nOptions:\n"
	     "  -h, --help  show this; after a COMMAND, describe that command\n"
	     "  --version   show the version\n\n"
	     "The exit status is 1 if something differs or was found; else 2 if something could "
	     "not\n"
	     "be done; else 0. That of 'record' is the application's.\n\n"
	     "Examples:\n"
	     "  cldiverge record -o run.db -- ./app\n"
	     "  cldiverge replay run.db --device oclgrind\n"
	     "  cldiverge explain run.db --device oclgrind");
}

static int unknown_command(const char *name)
{
	if (name[0] == '-')
		return trouble("unknown option %s before the command; see 'cldiverge --help'",
			       name);
	if (strchr(name, '/') && access(name, X_OK) == 0)
		return trouble("unknown command '%s'; to record it: cldiverge record -- %s", name,
			       name);
	return trouble("unknown command '%s'; see 'cldiverge --help'", name);
}

static int run_subcommand(int argc, char **argv)
{
	if (argc < 2)
		return trouble("no command given; see 'cldiverge --help'");
	if (strcmp(argv[1], "--version") == 0) {
		puts(PACKAGE_STRING);
		return EXIT_SAME;
	}

	bool wants_help =
		!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
	if (wants_help && argc == 2) {
		print_help();
		return EXIT_SAME;
	}

	const char *name = wants_help ? argv[2] : argv[1];
	const struct subcommand *subcommand = find_subcommand(name);
	if (!subcommand)
		return unknown_command(name);
	if (!wants_help)
		return subcommand->run(argc - 1, argv + 1);
	fputs(subcommand->help, stdout);
	return EXIT_SAME;
}

static void do_nothing(int number)
{
	(void)number;
}

/*
 * With a handler, writing beyond `ulimit -f` is an error that can be reported. Unlike SIG_IGN, a
 * handler is not inherited by the application that `record` runs.
 */
static void survive_file_size_limit(void)
{
	if (signal(SIGXFSZ, do_nothing) == SIG_IGN)
		signal(SIGXFSZ, SIG_IGN);
}

int main(int argc, char **argv)
{
	survive_file_size_limit();

	int status = run_subcommand(argc, argv);
	if (fflush(stdout) != 0 || ferror(stdout))
		return trouble("writing the output: %s", strerror(errno));
	return status;
}
