/*
 * The shim cannot see whether an application checks a status, so it goes by the calls that follow.
 * A failure starts as unrecovered, and stays unresolved until a later call decides it for good:
 *
 * - A call that repeats the work, such as the same launch with a smaller work-group, recovers it.
 * - A call that uses what the failed call should have made, such as a read of the launch's output
 *   or a NULL handle from a failed creation, shows that the work is lost.
 * - Another kernel that writes a refused launch's output may be a fallback or the next stage. See
 *   classify_successor().
 *
 * If the application only moves on to other work, it was merely testing whether the call works. The
 * failure then counts as recovered, but stays unresolved, since a use may still come.
 */
#include "shim/failures/recovery.h"

#include "shim/call.h"
#include "shim/failures/parameter_use.h"
#include "shim/objects/allocations.h"
#include "shim/objects/kernel.h"
#include "shim/objects/tokenizer.h"

/* With more unresolved failures than this, the oldest keeps the state that it has. */
#define MAX_UNRESOLVED 64
/* At most this many memory objects of one launch are followed. */
#define MAX_OBJECTS 64

/* The ids of root memory objects. */
struct memory_set {
	size_t count;
	uint64_t ids[MAX_OBJECTS];
};

/* What a call did, or should have done. */
struct work {
	enum purpose purpose;
	/*
	 * Equal in calls that do the same work. It stands for a kernel with its memory, a kernel's
	 * argument, a transfer's offset, or else the function.
	 */
	uint64_t identity;
	/* In a launch: checksums of its by-value arguments, and of its work-group's shape. */
	uint64_t scalars, work_group;
	/* In a launch: a checksum of its kernel's name, and the number of its work-items. */
	uint64_t kernel_name, items;
	/* The fewest work-items that would round up to the launch's range. */
	uint64_t min_items;
	const void *kernel;
	struct memory_set reads, writes;
	/*
	 * In a launch whose source was read: the memory whose earlier content it loads; the memory
	 * that it stores to and never loads; and, of the latter, the memory that it overwrites in
	 * full.
	 */
	struct memory_set loads, outputs, fills;
	/* The kind of object that the call shows to be missing; PURPOSE_INCIDENTAL if none. */
	enum purpose missing;
};

static struct unresolved_failure {
	struct failure_entry *entry;
	struct work work;
	bool is_recovered;
} unresolved[MAX_UNRESOLVED];
static size_t unresolved_count;
atomic_bool failures_are_unresolved;

static uint64_t with_number(uint64_t checksum, uint64_t number)
{
	return checksum_add(checksum, &number, sizeof number);
}

static void set_add(struct memory_set *set, const struct memory_object *memory)
{
	if (memory && set->count < MAX_OBJECTS)
		set->ids[set->count++] = record_ref_id(memory->root->object.ref);
}

static bool set_has(const struct memory_set *set, uint64_t id)
{
	for (size_t i = 0; i < set->count; i++)
		if (set->ids[i] == id)
			return true;
	return false;
}

static bool sets_intersect(const struct memory_set *a, const struct memory_set *b)
{
	for (size_t i = 0; i < a->count; i++)
		if (set_has(b, a->ids[i]))
			return true;
	return false;
}

static bool set_includes(const struct memory_set *whole, const struct memory_set *part)
{
	for (size_t i = 0; i < part->count; i++)
		if (!set_has(whole, part->ids[i]))
			return false;
	return true;
}

/* The argument may be a memory object's handle, or an address inside an allocation. */
static void set_add_argument(struct memory_set *set, const struct finished_call *call,
			     const char *parameter)
{
	void *pointer = call_pointer(call, parameter);
	HELD struct memory_object *memory = pointer ? object_find(OBJECT_MEMORY, pointer) : NULL;

	if (pointer && !memory)
		memory = allocation_find((uintptr_t)pointer);
	set_add(set, memory);
}

static void describe_transfer(const struct finished_call *call, struct work *work)
{
	static const char *const own[] = {"buffer", "image", "memobj", "svm_ptr"};
	static const char *const sources[] = {"src_buffer", "src_image", "src_ptr"};
	static const char *const destinations[] = {"dst_buffer", "dst_image", "dst_ptr"};
	uint64_t map_flags = call_number(call, "map_flags");

	for (size_t i = 0; i < COUNT_OF(own); i++) {
		if (work->purpose == PURPOSE_READ || map_flags & (CL_MAP_READ | CL_MAP_WRITE))
			set_add_argument(&work->reads, call, own[i]);
		if (work->purpose == PURPOSE_WRITE || map_flags & ~(uint64_t)CL_MAP_READ)
			set_add_argument(&work->writes, call, own[i]);
	}
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		set_add_argument(&work->reads, call, sources[i]);
		set_add_argument(&work->writes, call, destinations[i]);
	}
	work->identity = call_number(call, "offset") + call_number(call, "dst_offset");
}

static bool may_write(const struct parameter *parameter, const struct memory_object *memory)
{
	return parameter->address_space != CL_KERNEL_ARG_ADDRESS_CONSTANT &&
	       parameter->access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
	       !(parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST) &&
	       (memory->record.kind == MEMORY_USM || !(memory->record.flags & CL_MEM_READ_ONLY));
}

static void describe_argument(const struct kernel_object *kernel, size_t index, bool reads_source,
			      struct work *work)
{
	tracking_lock();
	struct kernel_argument argument = kernel->arguments[index];
	HELD struct memory_object *memory = object_hold(argument.memory);
	if (argument.kind == ARG_VALUE && argument.value)
		work->scalars = checksum_add(work->scalars, argument.value, argument.size);
	tracking_unlock();

	if (argument.kind == ARG_EMPTY)
		work->work_group = with_number(work->work_group, argument.size);
	if (argument.kind == ARG_POINTER && !memory)
		memory = allocation_find(argument.address);
	if (!memory)
		return;
	work->identity = with_number(work->identity, record_ref_id(memory->object.ref));
	set_add(&work->reads, memory);

	enum parameter_use use = reads_source ? parameter_use(kernel, index) : USE_UNKNOWN;
	if (use != USE_NONE && !may_write(&kernel->record.parameters[index], memory))
		use = USE_READS;
	if (use != USE_READS && use != USE_NONE)
		set_add(&work->writes, memory);
	if (use == USE_READS || use == USE_UPDATES)
		set_add(&work->loads, memory);
	if (use == USE_STORES_SOME || use == USE_STORES_ALL)
		set_add(&work->outputs, memory);
	if (use == USE_STORES_ALL && memory == memory->root)
		set_add(&work->fills, memory);
}

static void count_items(const struct finished_call *call, struct work *work)
{
	const size_t *global = call_pointer(call, "global_work_size");
	const size_t *local = call_pointer(call, "local_work_size");
	uint64_t dimensions = call_number(call, "work_dim");

	work->items = work->min_items = 1;
	for (size_t i = 0; global && dimensions <= 3 && i < dimensions; i++) {
		bool is_rounded = local && local[i] && global[i] % local[i] == 0;

		work->items *= global[i];
		work->min_items *= is_rounded ? global[i] - local[i] + 1 : global[i];
	}
}

static uint64_t with_sizes(uint64_t checksum, const struct finished_call *call, const char *name)
{
	const size_t *sizes = call_pointer(call, name);
	uint64_t dimensions = call_number(call, "work_dim");

	for (size_t i = 0; sizes && dimensions <= 3 && i < dimensions; i++)
		checksum = with_number(checksum, sizes[i]);
	return checksum;
}

static void describe_launch(const struct finished_call *call, bool reads_source, struct work *work)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, work->kernel);

	if (!kernel)
		return;
	/* The kernel is identified by name, since the application may rebuild it for a new size. */
	work->identity = checksum_add(0, kernel->record.name, strlen(kernel->record.name));
	work->kernel_name = work->identity;
	count_items(call, work);
	work->scalars = with_sizes(0, call, "global_work_offset");
	work->work_group = with_sizes(0, call, "local_work_size");
	for (size_t i = 0; i < kernel->record.parameter_count; i++)
		describe_argument(kernel, i, reads_source, work);
}

/* `tokenizer` stands at the start of a parameter list. Whether parameter `index` has a star. */
static bool declares_pointer(struct tokenizer tokenizer, size_t index)
{
	size_t position = 0;
	int depth = 1;

	for (struct bytes token;
	     depth && (token = tokenizer_next(&tokenizer)).size && !token_is(token, "#");) {
		depth += token_depth_change(token, "(", ")");
		if (depth == 1 && token_is(token, ","))
			position++;
		if (depth == 1 && position == index && token_is(token, "*"))
			return true;
	}
	return false;
}

/* Where the driver does not say what a parameter is, the kernel's source may. */
static bool takes_buffer(const struct kernel_object *kernel, size_t index)
{
	const struct program_object *program = (const struct program_object *)kernel->object.parent;
	uint64_t space = kernel->record.parameters[index].address_space;

	if (space || program->form != FORM_SOURCE)
		return space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
		       space == CL_KERNEL_ARG_ADDRESS_CONSTANT;

	struct tokenizer tokenizer = tokenizer_new(program->code);
	for (struct bytes last = {0}, token; (token = tokenizer_next(&tokenizer)).size;
	     last = token)
		if (token_is(last, kernel->record.name) && token_is(token, "("))
			return declares_pointer(tokenizer, index);
	return false;
}

/* A driver accepts NULL for a buffer, which is what a failed creation returns. */
static bool has_set_null_memory(const struct finished_call *call)
{
	HELD struct kernel_object *kernel =
		object_find(OBJECT_KERNEL, call_pointer(call, "kernel"));
	uint64_t index = call_number(call, "arg_index");
	const void *value = call_pointer(call, "arg_value");

	if (!call_has(call, "arg_size"))
		return !value;
	if (!kernel || index >= kernel->record.parameter_count || !value ||
	    call_number(call, "arg_size") != sizeof(cl_mem))
		return false;
	return memcmp(value, &(cl_mem){NULL}, sizeof(cl_mem)) == 0 && takes_buffer(kernel, index);
}

static bool has_unresolved(enum purpose purpose)
{
	bool found = false;

	tracking_lock();
	for (size_t i = 0; i < unresolved_count; i++)
		found |= unresolved[i].work.purpose == purpose;
	tracking_unlock();
	return found;
}

static enum purpose missing_object(const struct finished_call *call)
{
	switch (call->status) {
	case CL_INVALID_CONTEXT:
		return PURPOSE_CONTEXT;
	case CL_INVALID_COMMAND_QUEUE:
		return call_pointer(call, "command_queue") ? PURPOSE_INCIDENTAL : PURPOSE_QUEUE;
	case CL_INVALID_MEM_OBJECT:
		return PURPOSE_MEMORY;
	case CL_INVALID_SAMPLER:
		return PURPOSE_SAMPLER;
	case CL_INVALID_PROGRAM:
	case CL_INVALID_PROGRAM_EXECUTABLE:
		return PURPOSE_PROGRAM;
	case CL_INVALID_KERNEL:
		return PURPOSE_KERNEL;
	default:
		if (!call->failed && call->function->purpose == PURPOSE_ARGUMENT &&
		    has_unresolved(PURPOSE_MEMORY) && has_set_null_memory(call))
			return PURPOSE_MEMORY;
		return PURPOSE_INCIDENTAL;
	}
}

static bool is_creation(enum purpose purpose)
{
	return purpose >= PURPOSE_CONTEXT && purpose <= PURPOSE_KERNEL;
}

static bool is_transfer(enum purpose purpose)
{
	return purpose >= PURPOSE_READ && purpose <= PURPOSE_COPY;
}

static void describe_work(const struct finished_call *call, bool reads_source, struct work *work)
{
	*work = (struct work){.purpose = call->function->purpose,
			      .kernel = call_pointer(call, "kernel"),
			      .missing = missing_object(call)};
	if (work->purpose == PURPOSE_LAUNCH)
		describe_launch(call, reads_source, work);
	else if (work->purpose == PURPOSE_ARGUMENT)
		work->identity =
			with_number((uintptr_t)work->kernel, call_number(call, "arg_index"));
	else if (is_transfer(work->purpose))
		describe_transfer(call, work);
	else
		work->identity = checksum_add(0, call->name, strlen(call->name));
}

static bool repeats(const struct work *later, const struct work *failed)
{
	if (later->identity != failed->identity)
		return false;
	if (is_transfer(failed->purpose))
		return is_transfer(later->purpose) &&
		       (failed->writes.count ? sets_intersect(&later->writes, &failed->writes)
					     : sets_intersect(&later->reads, &failed->reads));
	/* A launch with other scalars and the same work-group is the next step of a loop. */
	if (failed->purpose == PURPOSE_LAUNCH)
		return failed->identity && (later->scalars == failed->scalars ||
					    later->work_group != failed->work_group);
	return failed->purpose == PURPOSE_ARGUMENT || failed->purpose == PURPOSE_OTHER;
}

/*
 * Whether the work's result goes to the host. The shim cannot see the host use a result, so it
 * assumes that the host does.
 */
static bool is_for_the_host(const struct work *work)
{
	return work->purpose == PURPOSE_WAIT || work->purpose == PURPOSE_MAP ||
	       (is_transfer(work->purpose) && !work->writes.count);
}

static bool uses_result_of(const struct work *later, const struct work *failed)
{
	if (failed->purpose == PURPOSE_ARGUMENT)
		return later->purpose == PURPOSE_LAUNCH && later->kernel == failed->kernel;
	if (is_for_the_host(failed))
		return later->purpose == PURPOSE_LAUNCH;
	return sets_intersect(&later->reads, &failed->writes);
}

/* Whether `later` is another kernel on memory that a refused launch should have written. */
static bool is_successor(const struct work *later, const struct work *failed)
{
	return failed->purpose == PURPOSE_LAUNCH && later->purpose == PURPOSE_LAUNCH &&
	       later->kernel_name != failed->kernel_name && uses_result_of(later, failed);
}

/*
 * A successor that makes the whole output anew from the same inputs is a fallback. A successor that
 * needs what the refused launch should have made is the next stage. Some successors can be either,
 * as when both kernels work in place.
 */
static enum recovery classify_successor(const struct work *later, const struct work *failed)
{
	if (!sets_intersect(&later->writes, &failed->writes) ||
	    sets_intersect(&later->loads, &failed->outputs))
		return RECOVERY_NONE;
	/* A next stage uses only the refused launch's output. A fallback uses its inputs too. */
	if (sets_intersect(&later->loads, &failed->writes) && failed->loads.count &&
	    !set_includes(&failed->writes, &failed->loads) &&
	    set_includes(&failed->writes, &later->reads))
		return RECOVERY_NONE;
	if (set_includes(&later->fills, &failed->writes) &&
	    set_includes(&later->reads, &failed->reads) &&
	    !sets_intersect(&later->loads, &later->writes) && later->scalars == failed->scalars &&
	    later->items >= failed->min_items)
		return RECOVERY_RECOVERED;
	return RECOVERY_UNCERTAIN;
}

static bool moves_on_from(const struct work *later, const struct work *failed)
{
	return later->purpose == PURPOSE_LAUNCH ||
	       (is_creation(failed->purpose) && later->purpose == failed->purpose);
}

static void set_recovered(struct unresolved_failure *failure, bool is_recovered)
{
	if (failure->is_recovered != is_recovered)
		entry_add_unrecovered(failure->entry, is_recovered ? -1 : 1);
	failure->is_recovered = is_recovered;
}

static void resolve(size_t index, bool is_recovered)
{
	set_recovered(&unresolved[index], is_recovered);
	unresolved_count--;
	memmove(&unresolved[index], &unresolved[index + 1],
		(unresolved_count - index) * sizeof *unresolved);
	failures_are_unresolved = unresolved_count > 0;
}

/* The latest failed creation of that kind is the likeliest source of a bad handle. */
static void blame_creation(enum purpose missing)
{
	for (size_t i = unresolved_count; is_creation(missing) && i--;)
		if (unresolved[i].work.purpose == missing) {
			resolve(i, false);
			return;
		}
}

static void resolve_by_successor(size_t index, const struct work *later)
{
	struct failure_entry *entry = unresolved[index].entry;
	enum recovery recovery = classify_successor(later, &unresolved[index].work);

	resolve(index, recovery == RECOVERY_RECOVERED);
	if (recovery == RECOVERY_UNCERTAIN)
		entry_mark_uncertain(entry);
}

static bool is_any_successor(const struct work *work)
{
	bool found = false;

	tracking_lock();
	for (size_t i = 0; i < unresolved_count; i++)
		found |= is_successor(work, &unresolved[i].work);
	tracking_unlock();
	return found;
}

void recovery_after_success(const struct finished_call *call)
{
	struct work work;

	/*
	 * Scanning the kernel's source is too slow for every launch, so only a successor gets that.
	 */
	describe_work(call, false, &work);
	if (is_any_successor(&work))
		describe_work(call, true, &work);
	tracking_lock();
	blame_creation(work.missing);
	for (size_t i = unresolved_count; i--;) {
		if (repeats(&work, &unresolved[i].work))
			resolve(i, true);
		else if (is_successor(&work, &unresolved[i].work))
			resolve_by_successor(i, &work);
		else if (uses_result_of(&work, &unresolved[i].work))
			resolve(i, false);
		else if (moves_on_from(&work, &unresolved[i].work))
			set_recovered(&unresolved[i], true);
		/* The application may clear the output for a fallback that accumulates. */
		else if (is_transfer(work.purpose) &&
			 sets_intersect(&work.writes, &unresolved[i].work.outputs))
			unresolved[i].work.outputs.count = 0;
	}
	tracking_unlock();
}

static bool is_same_failure(const struct unresolved_failure *a, const struct unresolved_failure *b)
{
	return a->entry == b->entry && a->work.identity == b->work.identity &&
	       a->work.scalars == b->work.scalars;
}

void recovery_after_failure(const struct finished_call *call, struct failure_entry *entry)
{
	struct unresolved_failure failure = {.entry = entry};
	size_t index = 0;

	if (!entry)
		return;
	describe_work(call, true, &failure.work);
	tracking_lock();
	blame_creation(failure.work.missing);
	while (index < unresolved_count && !is_same_failure(&unresolved[index], &failure))
		index++;

	/* A repeat of a failure that is still unrecovered adds nothing to the count. */
	bool is_counted = index < unresolved_count && !unresolved[index].is_recovered;
	entry_add_unrecovered(entry, is_counted ? 0 : 1);
	if (index == MAX_UNRESOLVED) {
		resolve(0, unresolved[0].is_recovered);
		index--;
	}
	unresolved[index] = failure;
	unresolved_count = MAX(unresolved_count, index + 1);
	failures_are_unresolved = true;
	tracking_unlock();
}

void recovery_reset_in_child(void)
{
	unresolved_count = 0;
	failures_are_unresolved = false;
}
