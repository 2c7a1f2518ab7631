#include "lib/clc/parse.h"

#include <sys/resource.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/clc/prelude.h"
#include "lib/driver/describe.h"
#include "lib/program/include_tree.h"
#include "lib/program/quirks.h"
#include "lib/util/child.h"
#include "lib/util/util.h"

#define LOAD_TIME_LIMIT_NS (300 * NS_PER_S)
#define PARSE_TIME_LIMIT_NS (20 * NS_PER_S)
#define MEMORY_LIMIT GIB(2)

/* These files exist only inside libclang. */
#define MAIN_FILE "cldiverge-program.cl"
#define PRELUDE_FILE "/cldiverge/prelude.h"
#define HEADER_FOLDER "/cldiverge/headers"

/* The command line and the in-memory files of one call of libclang. */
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
	return must(json_pack("{ss}", "reason", text));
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

/* Only flags that affect declarations are passed on: others could load code or write files. */
static void add_build_flags(struct invocation *invocation)
{
	struct flags flags = include_tree_redirect_flags(
		&invocation->include_tree, invocation->request->unit->flags, invocation->arena);

	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];

		if (flag->value && *flag->value && *flag->value != '@' &&
		    has_word("-D -U -I -isystem -iquote -include", flag->name)) {
			add_argument(invocation, flag->name);
			add_argument(invocation, flag->value);
		} else if (strcmp(flag->name, "-cl-std=CL3.1") == 0) {
			/*
			 * Clang rejects a version that is newer than itself, so the prelude
			 * imitates 3.1.
			 */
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
	const struct device *device = invocation->request->unit->device;
	/*
	 * The default language version is 1.2 by the specification, but PoCL takes the newest that
	 * it has.
	 */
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
	const struct build *build = invocation->request->unit->build;

	add_file(invocation, PRELUDE_FILE, (struct bytes){prelude, strlen(prelude)});
	add_file(invocation, MAIN_FILE,
		 include_tree_redirect_text(&invocation->include_tree,
					    invocation->request->unit->code, invocation->arena));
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
static void limit_memory(struct arena *arena)
{
	struct error err;
	size_t size;
	const char *usage = file_read("/proc/self/statm", KIB(4), &size, arena, &err);
	uint64_t pages;

	if (usage && number_scan(&usage, &pages)) {
		rlim_t limit = pages * (uint64_t)sysconf(_SC_PAGESIZE) + MEMORY_LIMIT;

		setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
	}
}

static json_t *parse(struct invocation *invocation, const struct parent_link *parent)
{
	const struct parse_request *request = invocation->request;
	const char *directory = invocation->include_tree.directory;

	if (!libclang_load())
		return failure_with_reason("libclang is not installed");
	if (chdir(directory ? directory : "/") != 0)
		return failure_with_reason("the included files cannot be reached");
	limit_memory(invocation->arena);
	atomic_store(parent->work_began, clock_ns());
	add_arguments(invocation);
	add_files(invocation);

	CXTranslationUnit tu = clang.parseTranslationUnit(
		clang.createIndex(0, 0), MAIN_FILE, invocation->arguments,
		(int)invocation->argument_count, invocation->files,
		(unsigned)invocation->file_count, CXTranslationUnit_None);
	return tu ? request->export(tu, MAIN_FILE, request->context) : NULL;
}

/* Nothing needs to be freed in the child. A reply without JSON counts as a crash. */
static void parser_main(const struct parent_link *parent, const void *context)
{
	struct invocation invocation = *(const struct invocation *)context;
	struct message reply = {0};

	message_put_text(&reply, json_dumps(parse(&invocation, parent), JSON_COMPACT));
	wire_send(parent->socket, &reply, NULL, NULL);
}

json_t *parse_source(const struct parse_request *request)
{
	SCOPED_ARENA(arena);
	SCOPED_MESSAGE(reply);
	struct invocation invocation = {.request = request, .arena = &arena};
	struct child_limits limits = {LOAD_TIME_LIMIT_NS, .work_ns = PARSE_TIME_LIMIT_NS};
	struct child child;
	struct error err;
	json_t *answer = NULL;

	if (include_tree_unpack(&invocation.include_tree, request->unit->build, &arena, &err) < 0)
		return failure_with_reason("the included files could not be unpacked");
	if (child_start(&child, parser_main, &invocation, &err) < 0)
		return failure_with_reason("no process could be started for libclang");
	if (child_exchange(&child, NULL, &reply, limits))
		answer = json_loads(message_take_text(&reply), 0, NULL);
	child_stop(&child);
	if (answer)
		return answer;
	return failure_with_reason(child.timed_out
					   ? "libclang took too long over the source"
					   : "libclang crashed or ran out of memory on the source");
}
