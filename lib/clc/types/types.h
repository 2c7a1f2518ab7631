/*
 * The parameter types of a capture's kernels, and how far each type can be trusted.
 *
 * A type decides which bytes are padding and whether a tolerance applies, so a wrong type could
 * hide a difference. The source is therefore not only read for declarations. It is also searched
 * for casts and stores that put other data behind a pointer, and for #ifs that the device's
 * compiler may decide otherwise than libclang. Without usable source, the types come from
 * clGetKernelArgInfo.
 *
 * The first question about a build parses its source in a forked child, which takes some 100 ms.
 * Ask only when the answer matters, and never in a process that has loaded an OpenCL runtime.
 *
 *   types         finds the sources behind a kernel, and caches the answers
 *   signature     makes a signature from an outline, or from what the driver reported
 *   type          the layout of an element; type_walk.c finds the numbers in it
 *   value         one number of any type
 *   value_text    numbers and elements as text
 *   pixel, guess  the type of an image's pixel; a type guessed from the data
 *   number_kinds  sets of the kinds of number
 *
 * These run in libclang's process:
 *
 *   outline       describes a program's kernels and their parameters as JSON
 *   layout        a type as JSON, and back
 *   pointer_uses  what a pointer parameter is cast to, and what is stored through it
 *   provenance    as which kind of number the bits of each store were computed
 *   overrun       whether a store can run from a member into padding
 *   write_only    whether a parameter is only stored through
 */
#pragma once

#include "lib/clc/predefined.h"
#include "lib/clc/types/type.h"
#include "lib/store/reader.h"

enum type_origin {
	/* Nothing is known: bytes. */
	FROM_NOWHERE,
	FROM_OPTION,
	FROM_SOURCE,
	/* clGetKernelArgInfo, when recording or when replaying. */
	FROM_DRIVER,
	FROM_IMAGE_FORMAT,
	/* The .npy file of --expect. */
	FROM_EXPECTED,
	/* Guesses for a pointer to bytes: from the kernel's casts, and from the data. */
	FROM_CAST,
	FROM_DATA,
};

extern const char *const type_origin_names[];

static inline bool type_is_guessed(enum type_origin origin)
{
	return origin == FROM_CAST || origin == FROM_DATA;
}

enum address_space {
	SPACE_UNKNOWN,
	/* Passed by value. */
	SPACE_PRIVATE,
	SPACE_GLOBAL,
	SPACE_CONSTANT,
	SPACE_LOCAL,
};

struct parameter_type {
	/* "" if unknown. `written` is as in the source, without qualifiers: "real4*". */
	const char *name, *written;
	enum address_space space;
	/* Also false if unknown. Images and samplers are not pointers. */
	bool is_pointer;
	/* Declared const or constant, which proves nothing. */
	bool is_const;
	/*
	 * The type that is pointed to, or that of the value itself. NULL if unknown, and for void.
	 */
	const struct type *type;
	enum type_origin origin;
	/* The source shows that the memory is never reached as another type. */
	bool never_cast;
	/* The source shows that the kernel never reads through the pointer. */
	bool never_read;
	/* The kernel may store there through a cast pointer, so padding may hold data. */
	bool reinterpreted;
	/* What may change a struct's gaps: a store past a member, or a store of a whole struct. */
	bool may_overrun, may_store_structs;
	/*
	 * The one kind of number, struct or 3-vector that the kernel casts the memory to, or NULL.
	 */
	const struct type *cast_to;
	/* The kinds of number (see number_kinds.h) that the kernel is seen to store there. */
	unsigned stored;
	/* The kernel may store one kind of number where a struct has another. */
	bool stores_wrong_kind;
	/* The kernel loads a pointer from there that points to data of another type. */
	bool loads_foreign_pointer;
	/* The kernel may load any pointer from there, alone or within a struct. */
	bool loads_pointers;
	/* The program may keep integers in what is declared as floats. */
	bool may_hold_integers;
	/*
	 * The floats there need not be results of arithmetic: they may be copies, or an #if decides
	 * what they are.
	 */
	bool may_be_copied;
	/* Why the type or the stores may not be what they seem, or NULL. */
	const char *doubt;
	/* This description depends on macros about which the device's compiler was not asked. */
	bool is_provisional;
};

struct signature {
	/* One for each argument of the launch. */
	struct parameter_type *parameters;
	size_t count;
	/* Why the source did not give all types; NULL if it did. */
	const char *reason;
	/* The device's compiler may see other statements in the kernel than libclang does. */
	bool has_uncertain_code;
	/* The build whose source has the kernel, and its lines there; 0 if unknown. */
	uint64_t build, first_line, last_line;
};

/* The name in the source, given the one that the driver reported. */
const char *parameter_name(const struct parameter *parameter);

struct types;

/*
 * `list_kernels` is how types_verify() asks a device's compiler about its macros. With NULL, no
 * compiler is asked, as on a machine without the device.
 */
struct types *types_open(struct reader *reader, kernel_lister *list_kernels);
void types_close(struct types *types);
struct reader *types_reader(const struct types *types);

/*
 * Is asked, at most once for each kernel, when neither the source nor the capture has the kernel's
 * types. Fills in `answer` as describe_kernel() does, or returns false.
 */
typedef bool types_fallback(void *context, const struct kernel *kernel, struct kernel *answer,
			    struct arena *arena);
void types_set_fallback(struct types *types, types_fallback *fallback, void *context);

/* The signature lasts as long as `types`. Returns NULL only if the capture is damaged. */
const struct signature *types_signature(struct types *types, const struct command *launch,
					struct error *err);

/* Says how one of the recorded builds is made for a replay. `unit` must outlive its use here. */
void types_set_replayed(struct types *types, uint64_t build, const struct compile_unit *unit);
/*
 * For a verdict that is to rest on a parameter's type. Sets signatures[0] to the signature as
 * recorded, and signatures[1] to that of the replay, or to NULL if the replay compiles the same. If
 * the parameter depends on macros of a device's compiler, and this machine has the device, the
 * compiler is asked about them, which can take a second.
 */
int types_verify(struct types *types, const struct command *launch, size_t parameter,
		 const struct signature *signatures[2], struct error *err);

/*
 * Sets *name to a program-scope or static variable of the build that kernels can change, or to NULL
 * if there is none. Returns 1, or 0 if the source cannot tell, or -1.
 */
int types_mutable_variable(struct types *types, uint64_t build, const char **name,
			   struct error *err);
/* Whether the build has such a variable, by its source or else by the driver: 1, 0 or -1. */
int build_has_globals(struct types *types, const struct build *build, struct error *err);
