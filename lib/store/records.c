/*
 * The columns of every table, in all formats. A column or table that format 1 lacks carries SINCE()
 * with the format that brought it. CONTRIBUTING.md says how to add a column.
 *
 * INTEGER(), TEXT(), NAME() and ENUM() make a column with the name of a member of RECORD. AS()
 * gives the column's name and type in full. LIST() ties an array to the table of its items, with a
 * limit on their number.
 */
#include "lib/store/annotations.h"
#include "lib/store/failed_call.h"
#include "lib/store/table.h"

const char *const run_origin_names[] = {"record", "replay", NULL};
const char *const run_mode_names[] = {"full", "light", NULL};
const char *const run_state_names[] = {"open", "stopped", "sealed", NULL};
const char *const build_step_names[] = {"build", "compile", "link", "load", NULL};
const char *const build_form_names[] = {"source", "il", "binary", "builtin", "linked", NULL};
const char *const input_role_names[] = {"file", "directory", "header", "object", "constant", NULL};
const char *const memory_kind_names[] = {"buffer", "image", "svm", "usm", "other", NULL};
const char *const access_mode_names[] = {"read", "write", "both", NULL};
const char *const argument_kind_names[] = {
	"value", "empty", "buffer", "image", "pointer", "sampler", "other", NULL,
};
const char *const command_kind_names[] = {
	"launch", "create",  "write", "read",	    "copy",	 "fill", "map",	   "unmap",
	"marker", "barrier", "other", "user-event", "set-event", "wait", "finish", NULL,
};
const char *const command_state_names[] = {"unfinished", "done", "failed", "skipped", NULL};
const char *const recovery_names[] = {"none", "recovered", "needless", "uncertain", NULL};
const char *const fact_answer_names[] = {"unmeasured", "no", "yes", NULL};

/* clang-format off */
#define SINCE(format) .since = (format)
#define AS(name, kind, member, ...) \
	{.column = (name), .type = FIELD_##kind, .offset = offsetof(RECORD, member), __VA_ARGS__}
#define INTEGER(member, ...) AS(#member, INTEGER, member, __VA_ARGS__)
#define TEXT(member, ...) AS(#member, TEXT, member, __VA_ARGS__)
#define NAME(member, ...) AS(#member, NAME, member, __VA_ARGS__)
#define ENUM(member, names, ...) AS(#member, ENUM, member, .words = (names), __VA_ARGS__)
#define LIST(table, items, count, limit) \
	{&(table), offsetof(RECORD, items), offsetof(RECORD, count), limit}
#define TABLE_LIKE(model, title, number, its_lists, ...) \
	static const struct table title##_table = {.name = #title, .index = (number), \
		.record_size = sizeof(RECORD), .fields = model##_fields, .lists = (its_lists), \
		__VA_ARGS__}
#define TABLE(title, number, its_lists, ...) TABLE_LIKE(title, title, number, its_lists, __VA_ARGS__)
/* clang-format on */

enum {
	LIST_VARIABLE = RECORD_KINDS,
	LIST_BUILD_INPUT,
	LIST_PARAMETER,
	LIST_ARGUMENT,
	LIST_ACCESS,
	LIST_WAIT,
	LIST_CALL_ARGUMENT,
	LIST_FRAME,
	LIST_CHECKPOINT,
	LISTS_END,
};

_Static_assert(LISTS_END == TABLE_COUNT, "TABLE_COUNT must count every list");

static const struct list no_lists[] = {{0}};

#define RECORD struct variable
static const struct field variable_fields[] = {NAME(name), TEXT(value), {0}};
TABLE(variable, LIST_VARIABLE, no_lists);
#undef RECORD

#define RECORD struct run
static const struct field run_fields[] = {
	INTEGER(id),
	NAME(tool_version),
	ENUM(origin, run_origin_names),
	ENUM(mode, run_mode_names),
	ENUM(state, run_state_names),
	TEXT(stop_reason),
	TEXT(ending),
	TEXT(command_line),
	TEXT(directory),
	TEXT(host),
	INTEGER(pid),
	INTEGER(rank),
	INTEGER(started),
	TEXT(selected_launches),
	TEXT(selected_kernels),
	TEXT(caches_off),
	INTEGER(sync),
	INTEGER(ways),
	INTEGER(launches_made),
	INTEGER(launch_count),
	INTEGER(command_count),
	INTEGER(failed_call_count, SINCE(2)),
	INTEGER(recording, SINCE(2)),
	INTEGER(process, SINCE(2)),
	INTEGER(later_launchers, SINCE(2)),
	INTEGER(exit_status, SINCE(3)),
	{0},
};
static const struct list run_lists[] = {LIST(variable_table, variables, variable_count, 4096), {0}};
TABLE(run, RECORD_RUN, run_lists);
#undef RECORD

#define RECORD struct device
static const struct field device_fields[] = {
	INTEGER(id),
	NAME(name),
	NAME(vendor),
	NAME(version),
	NAME(driver_version),
	NAME(c_version),
	NAME(platform),
	NAME(platform_version),
	NAME(extensions),
	NAME(features),
	INTEGER(type),
	INTEGER(address_bits),
	INTEGER(little_endian),
	INTEGER(images),
	INTEGER(svm),
	INTEGER(compute_units),
	INTEGER(max_work_group),
	INTEGER(local_memory),
	INTEGER(global_memory),
	INTEGER(max_allocation),
	INTEGER(base_alignment),
	INTEGER(single_fp_config),
	INTEGER(double_fp_config),
	INTEGER(half_fp_config, SINCE(2)),
	TEXT(profile, SINCE(2)),
	TEXT(uuid, SINCE(2)),
	TEXT(pci_address, SINCE(2)),
	{0},
};
TABLE(device, RECORD_DEVICE, no_lists);
#undef RECORD

#define RECORD struct queue
static const struct field queue_fields[] = {
	INTEGER(id),
	INTEGER(context),
	INTEGER(device),
	INTEGER(requested_properties),
	INTEGER(properties),
	AS("context_properties", BYTES, context_properties, SINCE(2)),
	{0},
};
TABLE(queue, RECORD_QUEUE, no_lists);
#undef RECORD

#define RECORD struct build_input
static const struct field build_input_fields[] = {
	ENUM(role, input_role_names), TEXT(name), INTEGER(reference), AS("data", FILE, data), {0},
};
TABLE(build_input, LIST_BUILD_INPUT, no_lists);
#undef RECORD

#define RECORD struct build
static const struct field build_fields[] = {
	INTEGER(id),
	INTEGER(program),
	INTEGER(device),
	ENUM(step, build_step_names),
	ENUM(form, build_form_names),
	AS("code", FILE, code),
	AS("swapped_code", FILE, swapped_code),
	TEXT(requested),
	TEXT(passed),
	TEXT(reported),
	INTEGER(status),
	TEXT(log),
	TEXT(directory),
	INTEGER(globals_size),
	INTEGER(origin),
	INTEGER(site, SINCE(2)),
	{0},
};
static const struct list build_lists[] = {LIST(build_input_table, inputs, input_count, 65536), {0}};
TABLE(build, RECORD_BUILD, build_lists);
#undef RECORD

#define RECORD struct binary
static const struct field binary_fields[] = {
	INTEGER(id),
	INTEGER(build),
	AS("digest", DIGEST, digest),
	{0},
};
TABLE(binary, RECORD_BINARY, no_lists);
#undef RECORD

#define RECORD struct parameter
static const struct field parameter_fields[] = {
	NAME(name),	 NAME(type_name),     INTEGER(address_space),
	INTEGER(access), INTEGER(qualifiers), {0},
};
TABLE(parameter, LIST_PARAMETER, no_lists);
#undef RECORD

#define RECORD struct kernel
static const struct field kernel_fields[] = {INTEGER(id), INTEGER(build), NAME(name), {0}};
static const struct list kernel_lists[] = {
	LIST(parameter_table, parameters, parameter_count, 65536),
	{0},
};
TABLE(kernel, RECORD_KERNEL, kernel_lists);
#undef RECORD

#define RECORD struct memory
static const struct field memory_fields[] = {
	INTEGER(id),
	INTEGER(context),
	ENUM(kind, memory_kind_names),
	INTEGER(flags),
	INTEGER(size),
	INTEGER(root),
	AS("root_offset", INTEGER, offset),
	INTEGER(address),
	AS("image_type", INTEGER, image.type),
	AS("channel_order", INTEGER, image.channel_order),
	AS("channel_type", INTEGER, image.channel_type),
	AS("pixel_size", INTEGER, image.pixel_size),
	AS("width", INTEGER, image.width),
	AS("height", INTEGER, image.height),
	AS("depth", INTEGER, image.depth),
	AS("row_pitch", INTEGER, image.row_pitch),
	{0},
};
TABLE(memory, RECORD_MEMORY, no_lists);
#undef RECORD

#define RECORD struct argument
static const struct field argument_fields[] = {
	ENUM(kind, argument_kind_names),
	INTEGER(size),
	AS("value", BYTES, value),
	INTEGER(memory),
	INTEGER(access),
	AS("access_offset", INTEGER, offset),
	{0},
};
TABLE(argument, LIST_ARGUMENT, no_lists);
#undef RECORD

#define RECORD struct access
static const struct field access_fields[] = {
	INTEGER(memory),
	ENUM(mode, access_mode_names),
	AS("start", INTEGER, region.offset),
	AS("width", INTEGER, region.width),
	AS("height", INTEGER, region.height),
	AS("depth", INTEGER, region.depth),
	AS("row_pitch", INTEGER, region.row_pitch),
	AS("slice_pitch", INTEGER, region.slice_pitch),
	AS("before_size", INTEGER, before.size),
	AS("before_digest", DIGEST, before.digest),
	AS("after_size", INTEGER, after.size),
	AS("after_digest", DIGEST, after.digest),
	{0},
};
TABLE(access, LIST_ACCESS, no_lists);
#undef RECORD

#define RECORD struct wait
static const struct field wait_fields[] = {INTEGER(command), {0}};
TABLE(wait, LIST_WAIT, no_lists);
#undef RECORD

#define RECORD struct command
static const struct field command_fields[] = {
	INTEGER(id),
	ENUM(kind, command_kind_names),
	NAME(call),
	INTEGER(thread),
	INTEGER(queue),
	INTEGER(blocking),
	INTEGER(marks),
	ENUM(state, command_state_names),
	INTEGER(status),
	TEXT(reason),
	TEXT(doubt),
	INTEGER(start_ns),
	INTEGER(duration_ns),
	AS("launch", INTEGER, launch.number),
	AS("kernel", INTEGER, launch.kernel),
	AS("dimensions", INTEGER, launch.dimensions),
	AS("offset_x", INTEGER, launch.offset[0]),
	AS("offset_y", INTEGER, launch.offset[1]),
	AS("offset_z", INTEGER, launch.offset[2]),
	AS("global_x", INTEGER, launch.global[0]),
	AS("global_y", INTEGER, launch.global[1]),
	AS("global_z", INTEGER, launch.global[2]),
	AS("local_x", INTEGER, launch.local[0]),
	AS("local_y", INTEGER, launch.local[1]),
	AS("local_z", INTEGER, launch.local[2]),
	INTEGER(site, SINCE(2)),
	{0},
};
static const struct list command_lists[] = {
	LIST(argument_table, arguments, argument_count, 65536),
	LIST(access_table, accesses, access_count, 1 << 20),
	LIST(wait_table, waits, wait_count, 1 << 24),
	{0},
};
TABLE(command, RECORD_COMMAND, command_lists);
TABLE_LIKE(command, refused_launch, RECORD_REFUSED_LAUNCH, command_lists, SINCE(3));
#undef RECORD

#define RECORD struct call_argument
static const struct field call_argument_fields[] = {NAME(name), TEXT(value), {0}};
TABLE(call_argument, LIST_CALL_ARGUMENT, no_lists, SINCE(2));
#undef RECORD

#define RECORD struct failed_call
static const struct field failed_call_fields[] = {
	INTEGER(id),
	NAME(call),
	INTEGER(status),
	TEXT(kernel),
	TEXT(cause),
	ENUM(recovery, recovery_names),
	INTEGER(count),
	INTEGER(launches_before),
	INTEGER(thread),
	INTEGER(site),
	INTEGER(command, SINCE(3)),
	TEXT(used_by, SINCE(3)),
	INTEGER(using_command, SINCE(3)),
	{0},
};
static const struct list failed_call_lists[] = {
	LIST(call_argument_table, arguments, argument_count, 64),
	{0},
};
TABLE(failed_call, RECORD_FAILED_CALL, failed_call_lists, SINCE(2));
#undef RECORD

#define RECORD struct frame
static const struct field frame_fields[] = {
	TEXT(module),
	AS("build_id", BYTES, build_id),
	AS("module_offset", INTEGER, offset),
	TEXT(function, SINCE(3)),
	TEXT(file, SINCE(3)),
	INTEGER(line, SINCE(3)),
	{0},
};
TABLE(frame, LIST_FRAME, no_lists, SINCE(2));
#undef RECORD

#define RECORD struct call_site
static const struct field site_fields[] = {INTEGER(id), INTEGER(is_resolved, SINCE(3)), {0}};
static const struct list site_lists[] = {
	LIST(frame_table, frames, frame_count, MAX_SITE_FRAMES),
	{0},
};
TABLE(site, RECORD_SITE, site_lists, SINCE(2));
#undef RECORD

#define RECORD struct checkpoint
static const struct field checkpoint_fields[] = {
	INTEGER(memory),
	AS("start", INTEGER, offset),
	AS("size", INTEGER, content.size),
	AS("digest", DIGEST, content.digest),
	{0},
};
TABLE(checkpoint, LIST_CHECKPOINT, no_lists, SINCE(2));
#undef RECORD

#define RECORD struct run_sample
static const struct field sample_fields[] = {
	INTEGER(id), INTEGER(first_command), INTEGER(last_command), TEXT(reason), {0},
};
static const struct list sample_lists[] = {
	LIST(checkpoint_table, checkpoints, checkpoint_count, 1 << 20),
	{0},
};
TABLE(sample, RECORD_SAMPLE, sample_lists, SINCE(2));
#undef RECORD

#define RECORD struct stored_fact
static const struct field fact_fields[] = {
	INTEGER(id),	INTEGER(command), INTEGER(device),
	NAME(question), TEXT(variation),  ENUM(answer, fact_answer_names),
	INTEGER(line),	TEXT(detail),	  {0},
};
TABLE(fact, RECORD_FACT, no_lists, SINCE(2));
#undef RECORD

const struct table *const tables[TABLE_COUNT] = {
	[RECORD_RUN] = &run_table,
	[RECORD_DEVICE] = &device_table,
	[RECORD_QUEUE] = &queue_table,
	[RECORD_BUILD] = &build_table,
	[RECORD_BINARY] = &binary_table,
	[RECORD_KERNEL] = &kernel_table,
	[RECORD_MEMORY] = &memory_table,
	[RECORD_COMMAND] = &command_table,
	[LIST_VARIABLE] = &variable_table,
	[LIST_BUILD_INPUT] = &build_input_table,
	[LIST_PARAMETER] = &parameter_table,
	[LIST_ARGUMENT] = &argument_table,
	[LIST_ACCESS] = &access_table,
	[LIST_WAIT] = &wait_table,
	[RECORD_FAILED_CALL] = &failed_call_table,
	[LIST_CALL_ARGUMENT] = &call_argument_table,
	[RECORD_SITE] = &site_table,
	[LIST_FRAME] = &frame_table,
	[RECORD_SAMPLE] = &sample_table,
	[LIST_CHECKPOINT] = &checkpoint_table,
	[RECORD_FACT] = &fact_table,
	[RECORD_REFUSED_LAUNCH] = &refused_launch_table,
};
