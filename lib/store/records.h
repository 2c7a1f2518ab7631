/*
 * The records of a capture.
 *
 * Ids count from 1 within each kind of record, and 0 means none. OpenCL constants keep their
 * values. A string may be NULL unless its comment calls it a name. A name has no control
 * characters; any other string can hold anything, and must be escaped for display. In a record from
 * the reader, a NUL follows each struct bytes.
 *
 * A root memory object is one that owns its bytes: not a sub-buffer, nor an image over a buffer.
 */
#pragma once

#include "lib/base/bytes.h"
#include "lib/store/content.h"

enum run_origin {
	RUN_ORIGIN_RECORD,
	RUN_ORIGIN_REPLAY,
};

enum run_mode {
	/* Every content can be read. */
	MODE_FULL,
	/* What kernels wrote is known by its digests only. */
	MODE_LIGHT,
};

enum run_state {
	/* The capture is still being written, or the process ended without its exit handlers. */
	RUN_OPEN,
	/* Recording gave up early; `stop_reason` says why. */
	RUN_STOPPED,
	RUN_SEALED,
};

/*
 * Bits of run.ways: whether calls reached the shim by its exported symbols, or as a loader layer.
 */
#define WAY_SYMBOLS 1u
#define WAY_LAYER 2u

struct variable {
	const char *name, *value;
};

/* The recorded process. A capture has one such record, with id 1. */
struct run {
	uint64_t id;
	const char *tool_version;
	enum run_origin origin;
	enum run_mode mode;
	enum run_state state;
	const char *stop_reason;
	/* How `record` saw the process end, if not normally: "killed by SIGSEGV". */
	const char *ending;
	/* Of the command that `record` ran, as a shell reports it; 0 also if it is not known. */
	uint64_t exit_status;
	const char *command_line, *directory, *host;
	uint64_t pid;
	/* The MPI rank, or -1. */
	int64_t rank;
	/* Seconds since 1970. */
	uint64_t started;
	/* The values of --launches and --kernel, if given. Other launches have no record. */
	const char *selected_launches, *selected_kernels;
	/* Libraries in the process whose binary caches `record` had switched off. */
	const char *caches_off;
	/* `sync` is 1 under --sync. */
	uint64_t sync, ways;
	/* Launches that the process made, selected or not. */
	uint64_t launches_made;
	/* The writer keeps these counts, so that the reader notices lost rows. */
	uint64_t launch_count, command_count, failed_call_count;
	/* Shared by all processes of one recording; 0 if unknown. */
	uint64_t recording;
	/* The number in the capture's name: 1 for run.db, 2 for run.2.db; 0 if unknown. */
	uint64_t process;
	/* In run.db: how many of the numbered captures had launches when `record` ended. */
	uint64_t later_launchers;
	/* The environment variables that bear on OpenCL, and those of lib/store/detections.h. */
	struct variable *variables;
	size_t variable_count;
};

struct device {
	uint64_t id;
	/* These seven strings are names. */
	const char *name, *vendor, *version, *driver_version, *c_version;
	const char *platform, *platform_version;
	/* Separated by spaces; `features` are OpenCL C 3.0's __opencl_c_ macros. */
	const char *extensions, *features;
	uint64_t type, address_bits, little_endian, images, svm;
	uint64_t compute_units, max_work_group, local_memory, global_memory, max_allocation;
	/* In bytes. */
	uint64_t base_alignment;
	uint64_t single_fp_config, double_fp_config, half_fp_config;
	/* CL_DEVICE_PROFILE; NULL if unknown, and `half_fp_config` is then unknown too. */
	const char *profile;
	/* These tell two cards of one model apart, where the driver has them. */
	const char *uuid, *pci_address;
};

struct queue {
	uint64_t id, context, device;
	/* cl_command_queue_properties as asked for, and as the driver reports them. */
	uint64_t requested_properties, properties;
	/* The properties of the queue's context, as pairs of uint64_t: a name and a value. */
	struct bytes context_properties;
};

enum build_step {
	/* clBuildProgram */
	STEP_BUILD,
	/* clCompileProgram */
	STEP_COMPILE,
	/* clLinkProgram */
	STEP_LINK,
	/* A binary that was linked or run without being built. */
	STEP_LOAD,
};

/* What build.code is. */
enum build_form {
	FORM_SOURCE,
	FORM_IL,
	FORM_BINARY,
	/* Names of built-in kernels. */
	FORM_BUILTIN,
	/* No code: the inputs are linked. */
	FORM_LINKED,
};

enum input_role {
	/* A file that #include may reach: `name` is its normalized absolute path. */
	INPUT_FILE,
	/* A directory that must exist for some path with ".." to resolve; named likewise. */
	INPUT_DIRECTORY,
	/* A header passed to clCompileProgram, under the `name` given there. */
	INPUT_HEADER,
	/* An object or library passed to clLinkProgram: `reference` is an earlier build. */
	INPUT_OBJECT,
	/* A specialisation constant: `reference` is its id. */
	INPUT_CONSTANT,
};

struct build_input {
	enum input_role role;
	const char *name;
	uint64_t reference;
	struct bytes data;
};

/* One build, compile or link of one program for one device. */
struct build {
	uint64_t id;
	/* Counts the application's program objects from 1. */
	uint64_t program;
	uint64_t device;
	enum build_step step;
	enum build_form form;
	/* The code as the application passed it. Several source strings are joined. */
	struct bytes code;
	/* The source that the driver holds, if a tool on the way changed it. */
	struct bytes swapped_code;
	/* The options that the application passed; NULL if it passed NULL. */
	const char *requested;
	/* The options that reached the shim's inner loader layer; NULL if that saw no call. */
	const char *passed;
	/* CL_PROGRAM_BUILD_OPTIONS */
	const char *reported;
	/* 0, or the OpenCL error. */
	int64_t status;
	const char *log;
	/* The working directory, normalized. */
	const char *directory;
	/* CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, where the device has it. */
	uint64_t globals_size;
	/* For a binary: the build that produced it, if that was seen. */
	uint64_t origin;
	uint64_t site;
	struct build_input *inputs;
	size_t input_count;
};

/* A binary that the application fetched from the driver. */
struct binary {
	uint64_t id, build;
	struct digest digest;
};

/* The answers of clGetKernelArgInfo. If the driver gave none, the names are empty. */
struct parameter {
	const char *name, *type_name;
	uint64_t address_space, access, qualifiers;
};

struct kernel {
	uint64_t id, build;
	/* A name. */
	const char *name;
	struct parameter *parameters;
	size_t parameter_count;
};

enum memory_kind {
	MEMORY_BUFFER,
	MEMORY_IMAGE,
	MEMORY_SVM,
	MEMORY_USM,
	/* A pipe, or memory shared with a graphics interface. */
	MEMORY_OTHER,
};

/*
 * An image's bytes are its pixels row by row and slice by slice. Unused dimensions are 1, and the
 * layers of an array are its last dimension. Rows are packed unless the image lies in a buffer.
 */
struct image {
	uint64_t type, channel_order, channel_type, pixel_size;
	uint64_t width, height, depth, row_pitch;
};

struct memory {
	uint64_t id, context;
	enum memory_kind kind;
	/* cl_mem_flags or cl_svm_mem_flags; for USM, cl_unified_shared_memory_type_intel. */
	uint64_t flags;
	uint64_t size;
	/* For a sub-buffer or an image over other memory: its root, and its offset in the root. */
	uint64_t root, offset;
	/* The address of an SVM or USM allocation, or of the memory of CL_MEM_USE_HOST_PTR. */
	uint64_t address;
	struct image image;
};

enum access_mode {
	ACCESS_READ,
	ACCESS_WRITE,
	/*
	 * Any access of a launch, whatever the parameter's qualifiers promise; or a map for
	 * writing.
	 */
	ACCESS_BOTH,
};

/* `depth` slices of `height` rows of `width` bytes. A plain range has one row. */
struct region {
	uint64_t offset, width, height, depth, row_pitch, slice_pitch;
};

/*
 * The bytes of a root memory object that a command touches. A launch's accesses are plain ranges
 * that do not overlap, and have both contents. A transfer has only `after`, which is the
 * transferred bytes without gaps. For a fill `after` is the pattern, and for a copy it is unknown.
 */
struct access {
	uint64_t memory;
	enum access_mode mode;
	struct region region;
	struct content before, after;
};

enum argument_kind {
	/* `value` holds the bytes. A NULL buffer passed as a zero handle is one of these. */
	ARG_VALUE,
	/* `size` and a NULL value: local memory, or a NULL buffer. */
	ARG_EMPTY,
	ARG_BUFFER,
	ARG_IMAGE,
	/* An SVM or USM pointer; NULL if `memory` is 0. */
	ARG_POINTER,
	/* `value` is a struct sampler. */
	ARG_SAMPLER,
	/* An argument that cannot be replayed. The launch is skipped. */
	ARG_OTHER,
};

struct sampler {
	uint32_t normalized, addressing, filter;
};

struct argument {
	enum argument_kind kind;
	/*
	 * If `memory` is set: the bytes from where the argument points to the end of that object.
	 */
	uint64_t size;
	struct bytes value;
	/* The object passed, which may be a sub-buffer or an image over a buffer. */
	uint64_t memory;
	/* If `memory` is set: the index of the command's access, and the offset in that access. */
	uint64_t access, offset;
};

/* An entry of a wait list. An event is identified by the command that made it. */
struct wait {
	uint64_t command;
};

enum command_kind {
	COMMAND_LAUNCH,
	/* A memory object made with the host's data in it. */
	COMMAND_CREATE,
	COMMAND_WRITE,
	COMMAND_READ,
	COMMAND_COPY,
	COMMAND_FILL,
	COMMAND_MAP,
	COMMAND_UNMAP,
	COMMAND_MARKER,
	COMMAND_BARRIER,
	/* Any other queued command: a migration, an acquire, an SVM free. */
	COMMAND_OTHER,
	COMMAND_USER_EVENT,
	/* The host set the user event in `waits`. */
	COMMAND_SET_EVENT,
	/* The host learned that `waits` are complete, by waiting, polling or a callback. */
	COMMAND_WAIT,
	COMMAND_FINISH,
};

#define COMMAND_KINDS (COMMAND_FINISH + 1)

enum command_state {
	/* The capture ends before the command's result. A launch may still have its inputs. */
	STATE_UNFINISHED,
	STATE_DONE,
	/* The driver refused the command, or the command ended with an error. */
	STATE_FAILED,
	/* The command went to the driver, but its memory was not recorded. */
	STATE_SKIPPED,
};

/* Bits of command.marks. */
/* The shim did not wait for the command: waiting could have deadlocked, or the launch ran ahead. */
#define MARK_DEFERRED 1u
/* Part of a command buffer. */
#define MARK_COMMAND_BUFFER 2u
/* The host changed the source of this non-blocking write before it had waited for it. */
#define MARK_SOURCE_CHANGED 4u
/*
 * The command may order others in a way that the capture does not show. On a COMMAND_WAIT, the host
 * may have waited for any earlier command.
 */
#define MARK_UNSEEN_ORDER 8u
/* A map with CL_MAP_READ. Format 1 lacks this mark. */
#define MARK_MAP_READS 16u

struct launch {
	/* Launches count from 0. The number is -1 in any other kind of command. */
	int64_t number;
	uint64_t kernel, dimensions;
	/* `local` is all zeros if the runtime chose it. */
	uint64_t offset[3], global[3], local[3];
};

/* Ids give the order in which commands were issued. */
struct command {
	uint64_t id;
	enum command_kind kind;
	/* The OpenCL function; a name. */
	const char *call;
	/* Threads count from 1 in the order of their first command. */
	uint64_t thread, queue, blocking, marks;
	enum command_state state;
	/* 0, or the OpenCL error. */
	int64_t status;
	/* Why the state is not STATE_DONE, if that is known. */
	const char *reason;
	/*
	 * NULL, or why something other than the launch may have changed the recorded memory. A
	 * difference in such a launch proves nothing.
	 */
	const char *doubt;
	/*
	 * The start counts from that of the run. The duration is as the host saw it; 0 if deferred.
	 */
	uint64_t start_ns, duration_ns;
	uint64_t site;
	struct launch launch;
	struct argument *arguments;
	size_t argument_count;
	/* A launch also has accesses for memory that it reaches only through pointers in data. */
	struct access *accesses;
	size_t access_count;
	struct wait *waits;
	size_t wait_count;
};

enum record_kind {
	RECORD_RUN,
	RECORD_DEVICE,
	RECORD_QUEUE,
	RECORD_BUILD,
	RECORD_BINARY,
	RECORD_KERNEL,
	RECORD_MEMORY,
	RECORD_COMMAND,
	/* See lib/store/failed_call.h. */
	RECORD_FAILED_CALL,
	/* See lib/store/call_site.h. */
	RECORD_SITE,
	/* See lib/store/annotations.h. */
	RECORD_SAMPLE,
	RECORD_FACT,
	/*
	 * A struct command: a launch that the driver refused, with its inputs, as it stood before
	 * the call. Its number went to the next launch. See REFUSED_LAUNCH_ID().
	 */
	RECORD_REFUSED_LAUNCH,
	RECORD_KINDS,
};

/*
 * The stored id of the refused launch of a failed command. Refused launches keep their lists in the
 * commands' tables, since a table takes a page even when it is empty, so the ids must not meet.
 */
#define REFUSED_LAUNCH_ID(command) ((command) | UINT64_C(1) << 62)

/* The words that stand for the enumerations, in the file and in output. Each list ends in NULL. */
extern const char *const run_origin_names[];
extern const char *const run_mode_names[];
extern const char *const run_state_names[];
extern const char *const build_step_names[];
extern const char *const build_form_names[];
extern const char *const input_role_names[];
extern const char *const memory_kind_names[];
extern const char *const access_mode_names[];
extern const char *const argument_kind_names[];
extern const char *const command_kind_names[];
extern const char *const command_state_names[];

static inline struct region region_range(uint64_t offset, uint64_t size)
{
	return (struct region){offset, size, 1, 1, size, size};
}

/* The number of bytes in a region, without the gaps between its rows. */
static inline uint64_t region_bytes(const struct region *region)
{
	return region->width * region->height * region->depth;
}

/* The offset one past the region's last byte. */
static inline uint64_t region_end(const struct region *region)
{
	return region->offset + (region->depth - 1) * region->slice_pitch +
	       (region->height - 1) * region->row_pitch + region->width;
}

/* Whether --launches or --kernel was given, in which case no transfers or waits were recorded. */
static inline bool run_is_selective(const struct run *run)
{
	return run->selected_launches || run->selected_kernels;
}

/* False for a selective recording and for the output of a replay, which hold only launches. */
static inline bool run_has_transfers(const struct run *run)
{
	return run->origin == RUN_ORIGIN_RECORD && !run_is_selective(run);
}

/* Why the capture ends before the run did; NULL if the recording went on to the end. */
static inline const char *run_incomplete_reason(const struct run *run)
{
	if (run->state == RUN_SEALED)
		return NULL;
	if (run->stop_reason)
		return run->stop_reason;
	return run->ending ? run->ending : "still being written, or its process ended abruptly";
}

/* The value of an environment variable of the recorded process, or NULL. */
static inline const char *run_variable(const struct run *run, const char *name)
{
	for (size_t i = 0; i < run->variable_count; i++)
		if (strcmp(run->variables[i].name, name) == 0)
			return run->variables[i].value;
	return NULL;
}

struct arena;

/* A copy that shares nothing with the original; NULL when memory runs out. */
void *record_copy(enum record_kind kind, const void *record, struct arena *arena);
