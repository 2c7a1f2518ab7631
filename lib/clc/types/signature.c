#include "lib/clc/types/signature.h"

#include "lib/clc/conditions.h"
#include "lib/clc/lexer.h"
#include "lib/clc/types/layout.h"
#include "lib/driver/driver.h"
#include "lib/util/util.h"

#define UNSEEN_STORES "libclang could not follow the kernel's stores"

static const char *text_at(const json_t *object, const char *key, struct arena *arena)
{
	const char *text = json_string_value(json_object_get(object, key));

	return must(arena_strdup(arena, text ? text : ""));
}

static bool flag_at(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static json_int_t number_at(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

/*
 * The one leaf of which all targets of casts consist. NULL if the memory is cast to several kinds
 * of number.
 */
static const struct type *common_target(const json_t *targets, struct arena *arena)
{
	const struct type *common = NULL;

	for (size_t i = 0; i < json_array_size(targets); i++) {
		const struct type *target = layout_read(json_array_get(targets, i), arena);
		const struct type *leaf = target ? type_uniform(target) : NULL;

		if (!leaf || (common && leaf != common))
			return NULL;
		common = leaf;
	}
	return common;
}

/*
 * Members and padding can be placed only if the memory is an array of the target from its first
 * byte on: no other cast, and no offset in bytes.
 */
static const struct type *cast_target(const json_t *description, bool clean, struct arena *arena)
{
	const json_t *targets = json_object_get(description, "cast_to");
	const json_t *first = json_array_get(targets, 0);
	bool is_sole = clean && !flag_at(description, "bytewise");

	for (size_t i = 1; i < json_array_size(targets); i++)
		is_sole &= json_equal(first, json_array_get(targets, i));

	const struct type *sole = is_sole ? layout_read(first, arena) : NULL;
	return sole && (sole->has_padding || !type_uniform(sole)) ? sole
								  : common_target(targets, arena);
}

static struct parameter_type read_parameter(const json_t *description, bool clean,
					    struct arena *arena)
{
	const struct type *type = layout_read(json_object_get(description, "type"), arena);
	json_int_t space = number_at(description, "space");

	return (struct parameter_type){
		.name = text_at(description, "name", arena),
		.written = text_at(description, "written", arena),
		.space = space > 0 && space <= SPACE_LOCAL ? (enum address_space)space
							   : SPACE_UNKNOWN,
		.is_pointer = flag_at(description, "pointer"),
		.is_const = flag_at(description, "const"),
		.type = type,
		.origin = type ? FROM_SOURCE : FROM_NOWHERE,
		.never_cast = clean && !flag_at(description, "cast"),
		.never_read = clean && flag_at(description, "output"),
		.reinterpreted = flag_at(description, "reinterpreted"),
		.may_store_structs = !clean || flag_at(description, "stores_structs"),
		.may_overrun = flag_at(description, "may_overrun"),
		.cast_to = cast_target(description, clean, arena),
		.stored = (unsigned)number_at(description, "stored"),
		.stores_wrong_kind = flag_at(description, "stores_wrong_kind"),
		.loads_foreign_pointer = flag_at(description, "loads_foreign_pointer"),
		.loads_pointers = flag_at(description, "loads_pointers"),
		.may_be_copied = flag_at(description, "copies"),
	};
}

/* Drivers leave typedefs unresolved, so only the language's own names say anything. */
static const struct type *type_from_driver(const char *name, struct arena *arena)
{
	const char *star = strchr(name, '*');
	size_t length = strcspn(name, "* ");
	const struct type *type = type_named(must(arena_copy(arena, name, length)), arena);

	if (!type || type == type_byte() || strrchr(name, '*') != star ||
	    name[length + strspn(name + length, "* ")])
		return NULL;
	return type;
}

/*
 * PoCL's headers rename each built-in function with a macro, which also renames a parameter such as
 * `step`.
 */
const char *parameter_name(const struct parameter *parameter)
{
	static const char prefix[] = "_cl_";
	size_t length = strlen(prefix);

	return parameter->name + (strncmp(parameter->name, prefix, length) == 0 ? length : 0);
}

/* Macros that only the device's compiler has can make it see another program than libclang does. */
static bool contradicts(const struct parameter_type *parsed, const struct parameter *recorded,
			const struct argument *argument, struct arena *arena)
{
	const struct type *named = type_from_driver(recorded->type_name, arena);

	if (*recorded->name && strcmp(parameter_name(recorded), parsed->name) != 0)
		return true;
	if (named)
		return !parsed->type || strcmp(named->name, parsed->type->name) != 0;
	return argument->kind == ARG_VALUE && !parsed->is_pointer && parsed->type &&
	       parsed->type->size != argument->value.size;
}

/*
 * A cast to a pointer has a star before its ")" or ">", unless a typedef has given the pointer a
 * name.
 */
static void scan_cast_hints(struct cast_hints *hints, struct scanner scanner)
{
	bool follows_star = false, is_in_typedef = false;

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token.kind == TOKEN_DIRECTIVE)
			scan_cast_hints(hints, scanner_of_directive(token));
		hints->casts_pointers |=
			follows_star && (is_in_typedef || token_is_among(token, ") >"));
		hints->casts_bits |= token_is(token, "union") || token_begins_with(token, "as_");
		is_in_typedef = token_is(token, "typedef") ||
				(is_in_typedef && !token_is_among(token, "; {"));
		follows_star = token_is(token, "*") ||
			       (follows_star && token_is_among(token, "const volatile restrict"));
	}
}

void cast_hints_add(struct cast_hints *hints, struct bytes text)
{
	scan_cast_hints(hints, scanner_of_file(text));
}

/*
 * For a parameter of a kernel that libclang may not have seen in full. `reason` is NULL if libclang
 * probably has.
 */
static void allow_for_unseen_code(struct parameter_type *parameter, struct cast_hints hints,
				  const char *reason)
{
	/* A pointer to void changes its type without a cast. */
	bool may_be_cast = hints.casts_pointers || !parameter->type;

	parameter->reinterpreted |= may_be_cast || hints.is_opaque;
	parameter->may_hold_integers |= reason && hints.is_opaque;
	if (!parameter->doubt && !parameter->is_const && (may_be_cast || hints.casts_bits))
		parameter->doubt = reason;
}

static const char *macro_reason(const json_t *description, const char *what, struct arena *arena)
{
	if (number_at(description, "uncertainty") < UNCERTAINTY_FULL)
		return NULL;
	return must(arena_printf(arena, "%s on what the device's compiler makes of %s", what,
				 text_at(description, "macro", arena)));
}

static void allow_for_macros(struct parameter_type *parameter, const json_t *description,
			     const json_t *function, struct cast_hints hints, struct arena *arena)
{
	if (number_at(description, "uncertainty")) {
		parameter->is_provisional = true;
		parameter->reinterpreted = true;
		parameter->may_be_copied = true;
		parameter->doubt = macro_reason(description, "the type depends", arena);
	}
	if (number_at(function, "uncertainty")) {
		parameter->is_provisional |=
			hints.casts_pointers || hints.casts_bits || !parameter->type;
		allow_for_unseen_code(parameter, hints,
				      macro_reason(function, "the kernel's stores depend", arena));
	}
}

void signature_from_source(struct signature *signature, const json_t *outline,
			   const json_t *function, struct cast_hints hints,
			   const struct kernel *kernel, const struct command *launch,
			   struct arena *arena)
{
	const json_t *list = json_object_get(function, "parameters");
	struct parameter_type *parsed = must(arena_alloc(arena, signature->count, sizeof *parsed));
	bool clean = flag_at(function, "clean");

	if (json_array_size(list) != signature->count) {
		signature->reason = "libclang sees another number of parameters than the driver";
		return;
	}
	signature->has_uncertain_code = number_at(function, "uncertainty") == UNCERTAINTY_FULL;
	for (size_t i = 0; i < signature->count; i++) {
		parsed[i] = read_parameter(json_array_get(list, i), clean, arena);
		parsed[i].may_hold_integers = flag_at(outline, "integers");
		allow_for_macros(&parsed[i], json_array_get(list, i), function, hints, arena);
		if (!clean)
			allow_for_unseen_code(&parsed[i], hints, UNSEEN_STORES);
		if (kernel->parameters &&
		    contradicts(&parsed[i], &kernel->parameters[i], &launch->arguments[i], arena)) {
			signature->reason = must(arena_printf(
				arena, "libclang's view of parameter %zu does not fit the capture",
				i));
			return;
		}
	}
	signature->parameters = parsed;
	signature->reason = NULL;
}

static enum address_space space_from_driver(uint64_t qualifier)
{
	switch (qualifier) {
	case CL_KERNEL_ARG_ADDRESS_GLOBAL:
		return SPACE_GLOBAL;
	case CL_KERNEL_ARG_ADDRESS_CONSTANT:
		return SPACE_CONSTANT;
	case CL_KERNEL_ARG_ADDRESS_LOCAL:
		return SPACE_LOCAL;
	case CL_KERNEL_ARG_ADDRESS_PRIVATE:
		return SPACE_PRIVATE;
	default:
		return SPACE_UNKNOWN;
	}
}

bool signature_from_driver(struct signature *signature, const struct kernel *kernel,
			   struct cast_hints hints, struct arena *arena)
{
	bool any = false;

	for (size_t i = 0; i < MIN(signature->count, kernel->parameter_count); i++) {
		const struct parameter *recorded = &kernel->parameters[i];

		if (!*recorded->type_name)
			continue;
		any = true;

		const struct type *type = type_from_driver(recorded->type_name, arena);
		signature->parameters[i] = (struct parameter_type){
			.name = must(arena_strdup(arena, parameter_name(recorded))),
			.written = must(arena_strdup(arena, recorded->type_name)),
			.space = space_from_driver(recorded->address_space),
			.is_pointer = strchr(recorded->type_name, '*'),
			.is_const = recorded->qualifiers & CL_KERNEL_ARG_TYPE_CONST,
			.type = type,
			.origin = type ? FROM_DRIVER : FROM_NOWHERE,
		};
		allow_for_unseen_code(&signature->parameters[i], hints, UNSEEN_STORES);
	}
	return any;
}
