#include "lib/clc/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/clc/prelude.h"
#include "lib/driver/describe.h"
#include "lib/program/include_tree.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"

#define TIME_LIMIT_S 20
#define MEMORY_LIMIT GIB(2)

/* These files exist only inside libclang. */
#define MAIN_FILE "cldiverge-program.cl"
#define PRELUDE_FILE "/cldiverge/prelude.h"
#define HEADER_FOLDER "/cldiverge/headers"

struct invocation {
	const struct parse_request *request;
	struct include_tree include_tree;
	struct arena *arena;
	const char **arguments;
	size_t argument_count;
	struct CXUnsavedFile *files;
	size_t file_count;
};

static json_t *failure_with_reason(const char *text)
{
	return must(json_pack("{ss}", "problem", text));
}

static void add_argument(struct invocation *invocation, const char *argument)
{
	*APPEND(invocation->arena, invocation->arguments, invocation->argument_count) = argument;
}

static void add_file(struct invocation *invocation, const char *name, struct bytes text)
{
	*APPEND(invocation->arena, invocation->files, invocation->file_count) =
		(struct CXUnsavedFile){name, text.data ? text.data : "", text.size};
}

/* Only what bears on declarations is passed on: other options could load code or write files. */
static void add_build_flags(struct invocation *invocation)
{
	struct flags flags = include_tree_redirect_flags(
		&invocation->include_tree, invocation->request->flags, invocation->arena);

	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];

		if (flag->value && *flag->value && *flag->value != '@' &&
		    has_word("-D -U -I -isystem -iquote -include", flag->name)) {
			add_argument(invocation, flag->name);
			add_argument(invocation, flag->value);
		} else if (strcmp(flag->name, "-cl-std=CL3.1") == 0) {
			/* Clang rejects a version that is newer than itself; the prelude knows this
			 * one. */
			add_argument(invocation, "-cl-std=CL3.0");
			add_argument(invocation, "-D" PRELUDE_VERSION_3_1);
		} else if (has_word("-cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 "
				    "-cl-std=CL3.0 "
				    "-cl-std=CLC++ -cl-std=CLC++1.0 -cl-std=CLC++2021 "
				    "-cl-fast-relaxed-math -cl-single-precision-constant",
				    flag->name)) {
			add_argument(invocation, flag->name);
		}
	}
}

static void add_arguments(struct invocation *invocation)
{
	/* Without -undef, Clang would define the macro of every extension that it knows. */
	static const char *const fixed[] = {
		"-xcl",	    "-undef",	       "-nostdinc", "-cl-no-stdinc",
		"-w",	    "-ferror-limit=0", "-Xclang",   "-fdeclare-opencl-builtins",
		"-include", PRELUDE_FILE,      "-I",	    HEADER_FOLDER,
	};
	const struct device *device = invocation->request->device;
	/* The specification says 1.2; PoCL takes the newest that it has. */
	bool newest =
		device_is_from(device, PLATFORM_POCL) && opencl_version(device->version) >= 300;

	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		add_argument(invocation, fixed[i]);
	add_argument(invocation, device->address_bits == 32 ? "--target=spir" : "--target=spir64");
	add_argument(invocation, newest ? "-cl-std=CL3.0" : "-cl-std=CL1.2");
	if (!has_word(device->features, "__opencl_c_generic_address_space")) {
		add_argument(invocation, "-Xclang");
		add_argument(invocation,
			     "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,"
			     "-__opencl_c_device_enqueue");
	}
	add_build_flags(invocation);
	add_argument(invocation, "-I.");
}

static void add_files(struct invocation *invocation)
{
	const char *prelude = invocation->request->prelude;
	const struct build *build = invocation->request->build;

	add_file(invocation, PRELUDE_FILE, (struct bytes){prelude, strlen(prelude)});
	add_file(invocation, MAIN_FILE,
		 include_tree_redirect_text(&invocation->include_tree, invocation->request->code,
					    invocation->arena));
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role == INPUT_HEADER && input->name)
			add_file(
				invocation,
				must(path_normalize(HEADER_FOLDER, input->name, invocation->arena)),
				include_tree_redirect_text(&invocation->include_tree, input->data,
							   invocation->arena));
	}
}

/* The limit is on top of what is mapped already, which under a sanitizer is terabytes. */
static void limit_resources(struct arena *arena)
{
	struct error err;
	size_t size;
	const char *usage = file_read("/proc/self/statm", KIB(4), &size, arena, &err);
	uint64_t pages;

	if (usage && number_scan(&usage, &pages)) {
		rlim_t limit = pages * (uint64_t)sysconf(_SC_PAGESIZE) + MEMORY_LIMIT;

		setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
	}
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	signal(SIGALRM, SIG_DFL);
	alarm(TIME_LIMIT_S);
}

static json_t *parse(struct invocation *invocation)
{
	if (!libclang_load())
		return failure_with_reason("libclang is not installed");
	if (chdir(invocation->include_tree.directory ? invocation->include_tree.directory : "/") !=
	    0)
		return failure_with_reason("the included files cannot be reached");
	limit_resources(invocation->arena);
	add_arguments(invocation);
	add_files(invocation);

	CXTranslationUnit unit =
		clang.parseTranslationUnit(clang.createIndex(0, 0), MAIN_FILE,
					   invocation->arguments, (int)invocation->argument_count,
					   invocation->files, (unsigned)invocation->file_count, 0);
	return unit ? invocation->request->describe(unit, MAIN_FILE, invocation->request->context)
		    : NULL;
}

static _Noreturn void parser_main(struct invocation *invocation, int answer)
{
	int nowhere = open("/dev/null", O_RDWR);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fd != answer)
			dup2(nowhere, fd);

	const char *text = json_dumps(parse(invocation), JSON_COMPACT);
	_exit(!text || !file_write_all(answer, text, strlen(text)));
}

static json_t *await_answer(pid_t child, int answer)
{
	FILE *in = must(fdopen(answer, "r"));
	json_t *description = json_loadf(in, 0, NULL);
	int status = 0;

	fclose(in);
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	if (description)
		return description;
	return failure_with_reason(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM
					   ? "libclang took too long over the source"
					   : "libclang crashed or ran out of memory on the source");
}

json_t *parse_source(const struct parse_request *request)
{
	SCOPED_ARENA(arena);
	struct invocation invocation = {.request = request, .arena = &arena};
	struct error err;
	int ends[2];

	if (include_tree_unpack(&invocation.include_tree, request->build, &arena, &err) < 0)
		return failure_with_reason("the included files could not be unpacked");
	if (pipe2(ends, O_CLOEXEC) != 0)
		return failure_with_reason("no process could be started for libclang");

	pid_t child = fork();
	if (child == 0) {
		close(ends[0]);
		parser_main(&invocation, ends[1]);
	}
	close(ends[1]);
	if (child > 0)
		return await_answer(child, ends[0]);
	close(ends[0]);
	return failure_with_reason("no process could be started for libclang");
}
