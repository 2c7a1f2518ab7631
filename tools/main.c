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

	const char *name = argv[1 + wants_help];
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
 * Writing beyond `ulimit -f` is then an error that can be reported. Unlike SIG_IGN, a handler is
 * not passed on to the application that `record` runs.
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
