#include "replay/runner/context_properties.h"

#include <inttypes.h>
#include <string.h>

#include "lib/driver/describe.h"
#include "lib/driver/driver.h"
#include "lib/util/util.h"

static bool has_no_effect_on_results(uint64_t property)
{
	static const uint64_t harmless[] = {
		CL_CONTEXT_INTEROP_USER_SYNC,
		CL_GL_CONTEXT_KHR,
		CL_EGL_DISPLAY_KHR,
		CL_GLX_DISPLAY_KHR,
		0x2032, /* CL_CONTEXT_TERMINATE_KHR */
		0x403F, /* CL_CONTEXT_OFFLINE_DEVICES_AMD */
		0x4097, /* CL_CONTEXT_VA_API_DISPLAY_INTEL */
		0x40B0, /* CL_PRINTF_CALLBACK_ARM */
		0x40B1, /* CL_PRINTF_BUFFERSIZE_ARM */
		0x40C2, /* CL_CONTEXT_PERF_HINT_QCOM */
		0x4106, /* CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL */
	};

	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		if (property == harmless[i])
			return true;
	return false;
}

static void add_properties(struct context_properties *summary, struct bytes properties)
{
	struct {
		uint64_t name, value;
	} pair;

	for (size_t at = 0; at + sizeof pair <= properties.size; at += sizeof pair) {
		memcpy(&pair, (const char *)properties.data + at, sizeof pair);
		if (pair.name == CL_CONTEXT_MEMORY_INITIALIZE_KHR)
			summary->initialized_memory |= pair.value;
		else if (!has_no_effect_on_results(pair.name))
			summary->unknown_property = pair.name;
	}
}

struct context_properties context_properties_read(struct reader *reader)
{
	struct context_properties summary = {0};
	struct error ignored;

	for (uint64_t id = 0; reader_next_id(reader, RECORD_QUEUE, &id, &ignored) > 0;) {
		const struct queue *queue = reader_queue(reader, id, &ignored);

		if (queue)
			add_properties(&summary, queue->context_properties);
	}
	return summary;
}

const char *context_doubt(struct reader *reader, const struct command *launch,
			  const struct device *device, struct arena *arena)
{
	struct context_properties summary = {0};
	struct error ignored;
	const struct queue *queue = reader_queue(reader, launch->queue, &ignored);

	if (queue)
		add_properties(&summary, queue->context_properties);
	if (summary.unknown_property)
		return must(arena_printf(arena,
					 "its results differ, but its context had the unknown "
					 "property 0x%" PRIx64 ", which is not replayed",
					 summary.unknown_property));
	if (summary.initialized_memory && !has_word(device->extensions, "cl_khr_initialize_memory"))
		return "its results differ, but its context had local or private memory start as "
		       "zeros, and the device lacks cl_khr_initialize_memory";
	return NULL;
}
