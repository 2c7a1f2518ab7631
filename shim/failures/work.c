#include "shim/failures/work.h"

#include "shim/call.h"
#include "shim/failures/parameter_use.h"
#include "shim/objects/allocations.h"
#include "shim/objects/kernel.h"
#include "shim/objects/tokenizer.h"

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

bool memory_sets_intersect(const struct memory_set *a, const struct memory_set *b)
{
	for (size_t i = 0; i < a->count; i++)
		if (set_has(b, a->ids[i]))
			return true;
	return false;
}

bool memory_set_includes(const struct memory_set *whole, const struct memory_set *part)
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
	if (call_has(call, "blocking_write") && call_has(call, "size")) {
		HELD struct memory_object *buffer =
			object_find(OBJECT_MEMORY, call_pointer(call, "buffer"));

		if (buffer && buffer->root->record.size == call_number(call, "size"))
			set_add(&work->fills, buffer);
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

bool call_sets_null_memory(const struct finished_call *call)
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

bool purpose_is_transfer(enum purpose purpose)
{
	return purpose >= PURPOSE_READ && purpose <= PURPOSE_COPY;
}

void work_describe(const struct finished_call *call, bool reads_source, struct work *work)
{
	*work = (struct work){.purpose = call->function->purpose,
			      .kernel = call_pointer(call, "kernel")};
	if (work->purpose == PURPOSE_LAUNCH)
		describe_launch(call, reads_source, work);
	else if (work->purpose == PURPOSE_ARGUMENT)
		work->identity =
			with_number((uintptr_t)work->kernel, call_number(call, "arg_index"));
	else if (purpose_is_transfer(work->purpose))
		describe_transfer(call, work);
	else
		work->identity = checksum_add(0, call->name, strlen(call->name));
}
