/* Kernels and the arguments set on them. */
#pragma once

#include "shim/objects/memory.h"
#include "shim/objects/program.h"

struct kernel_argument {
	enum argument_kind kind;
	size_t size;
	/* For ARG_VALUE and ARG_SAMPLER; on the heap. */
	void *value;
	/* For ARG_BUFFER and ARG_IMAGE; held. */
	struct memory_object *memory;
	/* For ARG_POINTER. */
	uint64_t address;
	/* For ARG_OTHER: what the argument is, for the reason why its launches are skipped. */
	const char *unsupported;
};

struct kernel_object {
	/* The object's parent is the kernel's program. */
	struct object object;
	struct kernel record;
	struct kernel_argument *arguments;
	/* The lists of pointers given to clSetKernelExecInfo: first SVM, then USM. */
	struct bytes declared[2];
	/* The application has said that the kernel may follow pointers into any allocation. */
	bool indirect;
	/* The application has said that the kernel reaches memory which no capture holds. */
	bool has_system_svm, has_device_addresses;
	/* Kept by wait_limit.c. The limit is 0 until the first recorded launch. */
	_Atomic uint64_t wait_limit_ns;
	atomic_bool may_poll;
	/* A launch of the kernel has been recorded. */
	atomic_bool was_launched;
};

/* `original` is the kernel that the new one is a clone of, or NULL. */
void kernel_track(cl_kernel handle, struct program_object *program,
		  const struct kernel_object *original);
bool kernel_argument_is_missing(const struct kernel_argument *argument);
/* Copies the value and holds the memory. */
void kernel_set_argument(struct kernel_object *kernel, cl_uint index,
			 struct kernel_argument argument);
void kernel_declare_pointers(struct kernel_object *kernel, bool usm, struct bytes pointers);
/* The kernel's record on a device, with a hold; NULL if its program was not seen being built. */
struct record_ref *kernel_ref(struct kernel_object *kernel, struct device_object *device);
/* Whether the kernel's program may contain `word`. Always true for a program without source. */
bool kernel_may_mention(const struct record_ref *ref, const char *word);
