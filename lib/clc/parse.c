#include "lib/clc/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/base/file.h"
#include "lib/base/must.h"
#include "lib/base/number.h"
#include "lib/clc/libclang.h"
#include "lib/clc/prelude.h"
#include "lib/driver/describe.h"
#include "lib/program/drivers.h"
#include "lib/program/mirror.h"

#define TIME_LIMIT_S 20
#define MEMORY_LIMIT GIB(2)

/* These files exist only inside libclang. */
#define MAIN_FILE "cldiverge-program.cl"
#define PRELUDE_FILE "/cldiverge/prelude.h"
#define HEADER_FOLDER "/cldiverge/headers"

struct job {
	const struct parse_request *request;
	struct mirror mirror;
	struct arena *arena;
	const char **words;
	size_t word_count;
	struct CXUnsavedFile *files;
	size_t file_count;
};

static json_t *only_problem(const char *text)
{
	return must(json_pack("{ss}", "problem", text));
}

static void add_word(struct job *job, const char *word)
{
	*APPEND(job->arena, job->words, job->word_count) = word;
}

static void add_file(struct job *job, const char *name, struct bytes text)
{
	*APPEND(job->arena, job->files, job->file_count) =
		(struct CXUnsavedFile){name, text.data ? text.data : "", text.size};
}

/* Only what bears on declarations is passed on: other options could load code or write files. */
static void add_build_flags(struct job *job)
{
	struct flags flags = mirror_flags(&job->mirror, job->request->flags, job->arena);

	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];

		if (flag->value && *flag->value && *flag->value != '@' &&
		    has_word("-D -U -I -isystem -iquote -include", flag->name)) {
			add_word(job, flag->name);
			add_word(job, flag->value);
		} else if (strcmp(flag->name, "-cl-std=CL3.1") == 0) {
			/* Clang rejects a version that is newer than itself; the prelude knows this
			 * one. */
			add_word(job, "-cl-std=CL3.0");
			add_word(job, "-D" PRELUDE_VERSION_3_1);
		} else if (has_word("-cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 "
				    "-cl-std=CL3.0 "
				    "-cl-std=CLC++ -cl-std=CLC++1.0 -cl-std=CLC++2021 "
				    "-cl-fast-relaxed-math -cl-single-precision-constant",
				    flag->name)) {
			add_word(job, flag->name);
		}
	}
}

static void add_words(struct job *job)
{
	/* Without -undef, Clang would define the macro of every extension that it knows. */
	static const char *const fixed[] = {
		"-xcl",	    "-undef",	       "-nostdinc", "-cl-no-stdinc",
		"-w",	    "-ferror-limit=0", "-Xclang",   "-fdeclare-opencl-builtins",
		"-include", PRELUDE_FILE,      "-I",	    HEADER_FOLDER,
	};
	const struct device *device = job->request->device;
	/* The specification says 1.2; PoCL takes the newest that it has. */
	bool newest =
		device_is_from(device, PLATFORM_POCL) && opencl_version(device->version) >= 300;

	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		add_word(job, fixed[i]);
	add_word(job, device->address_bits == 32 ? "--target=spir" : "--target=spir64");
	add_word(job, newest ? "-cl-std=CL3.0" : "-cl-std=CL1.2");
	if (!has_word(device->features, "__opencl_c_generic_address_space")) {
		add_word(job, "-Xclang");
		add_word(job, "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,"
			      "-__opencl_c_device_enqueue");
	}
	add_build_flags(job);
	add_word(job, "-I.");
}

static void add_files(struct job *job)
{
	const char *prelude = job->request->prelude;
	const struct build *build = job->request->build;

	add_file(job, PRELUDE_FILE, (struct bytes){prelude, strlen(prelude)});
	add_file(job, MAIN_FILE, mirror_text(&job->mirror, job->request->code, job->arena));
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role == INPUT_HEADER && input->name)
			add_file(job, must(path_normalize(HEADER_FOLDER, input->name, job->arena)),
				 mirror_text(&job->mirror, input->data, job->arena));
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

static json_t *parse(struct job *job)
{
	if (!libclang_load())
		return only_problem("libclang is not installed");
	if (chdir(job->mirror.directory ? job->mirror.directory : "/") != 0)
		return only_problem("the included files cannot be reached");
	limit_resources(job->arena);
	add_words(job);
	add_files(job);

	void *unit = clang.parseTranslationUnit(clang.createIndex(0, 0), MAIN_FILE, job->words,
						(int)job->word_count, job->files,
						(unsigned)job->file_count, 0);
	return unit ? job->request->describe(unit, MAIN_FILE, job->request->context) : NULL;
}

static _Noreturn void be_parser(struct job *job, int answer)
{
	int nowhere = open("/dev/null", O_RDWR);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fd != answer)
			dup2(nowhere, fd);

	const char *text = json_dumps(parse(job), JSON_COMPACT);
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
	return only_problem(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM
				    ? "libclang took too long over the source"
				    : "libclang crashed or ran out of memory on the source");
}

json_t *parse_source(const struct parse_request *request)
{
	SCOPED_ARENA(arena);
	struct job job = {.request = request, .arena = &arena};
	struct error err;
	int ends[2];

	if (mirror_create(&job.mirror, request->build, &arena, &err) < 0)
		return only_problem("the included files could not be unpacked");
	if (pipe2(ends, O_CLOEXEC) != 0)
		return only_problem("no process could be started for libclang");

	pid_t child = fork();
	if (child == 0) {
		close(ends[0]);
		be_parser(&job, ends[1]);
	}
	close(ends[1]);
	if (child > 0)
		return await_answer(child, ends[0]);
	close(ends[0]);
	return only_problem("no process could be started for libclang");
}
