/*
 * Checks accesses to memory. The address of each access goes through a function that returns it
 * unchanged if it is in order, and otherwise returns the address of a *sink*: spare memory in the
 * same address space, which takes stray writes and holds what stray reads are to give.
 *
 * An access to a variable by its name is compared with that variable. An access through a pointer
 * is compared with the objects that the pointer may come from. Their addresses are noted in the
 * work-item's state: an argument's when the kernel starts, a variable's when a pointer is made of
 * it.
 */
#include <inttypes.h>

#include "analysis/instrument/checked/checker.h"
#include "lib/driver/driver.h"

static const struct {
	/* Without a qualifier, a pointer is private before OpenCL C 2.0 and generic from then on.
	 */
	const char *name, *qualifier, *address, *sink, *part_size;
} spaces[SPACE_LOCAL + 1] = {
	[SPACE_PRIVATE] = {"private", "", "CLD_ADDRESS", "s->sink", "CLD_PRIVATE"},
	[SPACE_LOCAL] = {"local", "__local", "CLD_ADDRESS", "s->local_sink", "CLD_LOCAL"},
	[SPACE_CONSTANT] = {"constant", "__constant", "CLD_CONSTANT_ADDRESS", "cld_constant_sink",
			    "CLD_CONSTANT"},
	[SPACE_GLOBAL] = {"global", "__global", "CLD_ADDRESS", "s->header->sink", "CLD_MAX_ACCESS"},
};

struct memory_access {
	const struct syntax_node *node;
	struct place place;
	bool reads, writes;
	uint64_t size;
	/* Expressions for the device's compiler. */
	const char *size_text, *alignment_text;
};

/* Stray writes go to the part of MODE_MEND, so that they do not spoil the zeros of stray reads. */
static void define_access_functions(struct checker *checker, enum address_space space)
{
	const char *filling =
		"  for (uint i = 0; i < bytes; i++)\n"
		"    sink[i] = mode == CLD_POISON ? 0x7f : mode == CLD_POISON_NAN ? -1 : 0;\n";

	if (!instrumenter_must_define(&checker->instrumenter, spaces[space].name))
		return;
	fprintf(checker->functions.out,
		NOINLINE
		"%2$s char *cld_divert_%1$s(cld_state *s, uint mode, uint writes, uint bytes) {\n"
		"  %2$s char *sink = %4$s + %5$s * (writes && mode < CLD_POISON ? CLD_MEND\n"
		"    : mode == CLD_MEND ? CLD_OBSERVE : mode);\n"
		"%6$s  return sink;\n}\n" NOINLINE
		"%2$s char *cld_through_%1$s(cld_state *s, uint k, ulong objects,\n"
		"    ulong forbidden, uint writes, uint bytes, uint alignment, %2$s char *p) {\n"
		"  uint mode = cld_access(s, k, objects, forbidden, %3$s(p), bytes, alignment);\n"
		"  if (mode == CLD_FINE) return p;\n"
		"  if (mode == CLD_ROUND) return p - (%3$s(p) & (alignment - 1));\n"
		"  return cld_divert_%1$s(s, mode, writes, bytes);\n}\n" NOINLINE
		"%2$s char *cld_inside_%1$s(cld_state *s, uint k, %2$s char *base, uint size,\n"
		"    uint writes, uint bytes, %2$s char *p) {\n"
		"  ulong offset = %3$s(p) - %3$s(base);\n"
		"  if (CLD_FITS(offset, bytes, size)) return p;\n"
		"  return cld_divert_%1$s(s, cld_stray(s, k, offset, bytes, size, "
		"CLD_MAX_OBJECTS),\n"
		"    writes, bytes);\n}\n",
		spaces[space].name, spaces[space].qualifier, spaces[space].address,
		spaces[space].sink, spaces[space].part_size,
		space == SPACE_CONSTANT ? "" : filling);
}

/* A global pointer of unknown origin must still lie in some buffer, if there is nothing else. */
static uint64_t all_global_buffers(const struct flow *flow)
{
	const struct command *command = &flow->code->launch->command;
	uint64_t objects = 0;

	if (flow->code->has_program_variables || flow->object_count == MAX_OBJECTS)
		return 0;
	for (size_t i = 0; i < command->access_count; i++)
		if (runner_memory(flow->code->runner, command->accesses[i].memory).kind >
		    MEMORY_IMAGE)
			return 0;
	for (size_t i = 0; i < flow->object_count; i++)
		if (flow->objects[i].memory.id && flow->objects[i].memory.kind == MEMORY_BUFFER)
			objects |= UINT64_C(1) << i;
	return objects;
}

static uint64_t objects_behind(struct checker *checker, const struct syntax_node *pointer)
{
	struct origin origin = flow_origin(&checker->flow, pointer);

	if (origin.is_unknown)
		origin.objects = node_space(pointer) == SPACE_GLOBAL
					 ? all_global_buffers(&checker->flow)
					 : 0;
	if (!origin.objects)
		checker->unchecked_accesses++;
	return origin.objects;
}

static uint64_t objects_with_flag(const struct flow *flow, uint64_t objects, uint64_t flag)
{
	for (size_t i = 0; i < flow->object_count; i++)
		if (!(flow->objects[i].memory.flags & flag))
			objects &= ~(UINT64_C(1) << i);
	return objects;
}

/* Adds the three checks of an access through a pointer. Returns cld_access()'s first arguments. */
static const char *add_pointer_checks(struct checker *checker, const struct memory_access *access)
{
	uint64_t objects = objects_behind(checker, access->place.pointer);
	struct check check = {CHECK_BOUNDS, .node = access->node, .reads = access->reads,
			      .writes = access->writes, .object = -1};
	size_t number = checker_add(checker, check);
	uint64_t forbidden = 0;

	check.kind = CHECK_ALIGNMENT;
	checker_add(checker, check);
	if (access->writes)
		forbidden = objects_with_flag(&checker->flow, objects, CL_MEM_READ_ONLY);
	check.kind = forbidden ? CHECK_READ_ONLY : CHECK_WRITE_ONLY;
	checker_add(checker, check);
	if (access->reads && !forbidden)
		forbidden = objects_with_flag(&checker->flow, objects, CL_MEM_WRITE_ONLY);
	return checker_printf(checker, "cld_s, %zu, %#" PRIx64 "UL, %#" PRIx64 "UL", number,
			      objects, forbidden);
}

static enum address_space space_of(struct place place)
{
	return node_space(place.pointer ? place.pointer : place.variable);
}

/* Returns a call that lacks its last argument, the address as a pointer to char. */
static const char *checking_call(struct checker *checker, const struct memory_access *access)
{
	enum address_space space = space_of(access->place);

	define_access_functions(checker, space);
	checker->largest_access[space] = MAX(checker->largest_access[space], access->size);
	if (access->place.pointer)
		return checker_printf(checker, "cld_through_%s(%s, %d, %s, %s, ",
				      spaces[space].name, add_pointer_checks(checker, access),
				      access->writes, access->size_text, access->alignment_text);

	const char *name = checker_copy(checker, access->place.variable);
	size_t number = checker_add(
		checker, (struct check){CHECK_BOUNDS, .node = access->node, .reads = access->reads,
					.writes = access->writes, .object = -1});
	return checker_printf(checker,
			      "cld_inside_%s(cld_s, %zu, (%s char *)&%s, sizeof %s, %d, %s, ",
			      spaces[space].name, number, spaces[space].qualifier, name, name,
			      access->writes, access->size_text);
}

static bool is_in_range(const struct syntax_node *index, uint64_t length)
{
	return index->has_integer && (uint64_t)index->integer < length;
}

/* Whether a part of a variable is chosen by an index that is not known to fit. */
static bool may_stray(const struct syntax_node *node)
{
	for (node = node_bare(node); node->child_count; node = node_bare(node->children[0]))
		if (node->kind == CXCursor_ArraySubscriptExpr && node->child_count == 2 &&
		    !is_in_range(node->children[1], node_bare(node->children[0])->array_length))
			return true;
	return false;
}

/* Sets `reads` and `writes`. Neither is set if the lvalue is only a step towards an address. */
static void find_direction(const struct flow *flow, struct memory_access *access)
{
	const struct syntax_node *node = access->node, *user = node_user(node);

	if (flow_is_array(flow, node) || user->kind == CXCursor_MemberRefExpr ||
	    flow_is_unary(flow, user, "&"))
		return;
	while (node_picks_lanes(user))
		user = node_user(user);

	bool is_target = user->child_count && user->children[0]->end >= node->end;
	bool is_update =
		user->kind == CXCursor_CompoundAssignOperator || flow_is_unary(flow, user, "++ --");
	access->writes = is_target && (is_update || flow_is(flow, user, "="));
	access->reads = !access->writes || is_update;
}

/* Whether the lvalue is a member of a struct, or an element of an array that is one. */
static bool lies_in_struct(const struct flow *flow, const struct syntax_node *node)
{
	while (node->kind == CXCursor_ArraySubscriptExpr &&
	       flow_is_array(flow, node_bare(node->children[0])))
		node = node_bare(node->children[0]);
	return node->kind == CXCursor_MemberRefExpr;
}

static void check_lvalue(struct checker *checker, const struct syntax_node *node)
{
	struct flow *flow = &checker->flow;
	struct memory_access access = {node, flow_place(flow, node),
				       .size = node->is_pointer ? sizeof(uint64_t) : node->size};

	find_direction(flow, &access);
	if (!(access.reads || access.writes) ||
	    !(access.place.pointer || (access.place.variable && may_stray(node))))
		return;
	if (!access.size || access.size > MAX_ACCESS_SIZE) {
		checker->unchecked_accesses++;
		return;
	}

	const char *copy = checker_copy(checker, node);
	access.size_text = checker_printf(checker, "sizeof(%s)", copy);
	access.alignment_text = checker_printf(checker, "__alignof__(%s)", copy);

	/* The struct may be packed, and nothing in it then needs more alignment than it does. */
	bool is_in_struct = lies_in_struct(flow, node);
	if (is_in_struct && access.place.pointer)
		access.alignment_text = checker_printf(checker, "CLD_MIN(%s, __alignof__(*(%s)))",
						       access.alignment_text,
						       checker_copy(checker, access.place.pointer));

	/* A type with alignment 1 makes any address work. */
	bool is_loose = is_in_struct ||
			(access.place.pointer && flow_origin(flow, access.place.pointer).is_recast);
	const char *type =
		checker_printf(checker,
			       is_loose ? "({ typedef __typeof__(%s) __attribute__((aligned(1))) "
					  "cld_loose; (cld_loose *)"
					: "(__typeof__(&(%s)))",
			       copy);
	checker_wrap(checker, node,
		     checker_printf(checker, "(*%s%s(%s char *)&(", type,
				    checking_call(checker, &access),
				    spaces[space_of(access.place)].qualifier),
		     is_loose ? ")); }))" : ")))");
}

/*
 * Two idioms run past an inner array on purpose: a last member of length 1 that stands for more,
 * and `rows[0][i]` for all rows. The check of the whole object still covers them.
 */
static void check_inner_index(struct checker *checker, const struct syntax_node *node)
{
	const struct flow *flow = &checker->flow;
	const struct syntax_node *array = node_bare(node->children[0]), *index = node->children[1];
	uint64_t length = node_picks_lanes(node) ? array->lanes : array->array_length;
	struct memory_access access = {.node = node};

	if (!node_picks_lanes(node) && (!flow_is_array(flow, array) || array->declaration))
		return;
	if (length <= 1 || !node_is_integer(index) || is_in_range(index, length) ||
	    (array->kind == CXCursor_ArraySubscriptExpr && is_in_range(array->children[1], 1)) ||
	    flow_is_unary(flow, node_user(node), "&"))
		return;
	if (instrumenter_must_define(&checker->instrumenter, "index"))
		fputs(NOINLINE
		      "long cld_index(cld_state *s, uint k, uint length, long i) {\n"
		      "  if ((ulong)i < length) return i;\n"
		      "  uint mode = cld_hit(s, k, i, length, 0, 0);\n"
		      "  return mode == CLD_OBSERVE ? i : mode == CLD_POISON ? length / 2\n"
		      "    : (i < 0) == (mode == CLD_MEND) ? 0 : length - 1;\n}\n",
		      checker->functions.out);
	find_direction(flow, &access);

	const struct type *type = type_scalar(TYPE_SIGNED, 8);
	size_t number =
		checker_add(checker, (struct check){CHECK_INDEX, .node = node,
						    .reads = access.reads, .writes = access.writes,
						    .operand_types = {type, type}, .object = -1});
	checker_wrap(
		checker, index,
		checker_printf(checker, "cld_index(cld_s, %zu, %" PRIu64 ", (", number, length),
		"))");
}

/* Returns the beginning of a checked pointer argument, as checking_call() does. */
static const char *checked_argument(struct checker *checker, struct memory_access *access,
				    uint64_t alignment)
{
	access->size_text = checker_printf(checker, "%" PRIu64, access->size);
	access->alignment_text = checker_printf(checker, "%" PRIu64, alignment);
	return checker_printf(checker, "(__typeof__((%s) + 0))%s",
			      checker_copy(checker, access->place.pointer),
			      checking_call(checker, access));
}

static const char *cast_to_bytes(const struct checker *checker, const struct syntax_node *pointer)
{
	return checker_printf(checker, "(%s char *)(", spaces[node_space(pointer)].qualifier);
}

static void check_atomic(struct checker *checker, const struct syntax_node *call, struct token name)
{
	const struct syntax_node *pointer = call->children[1];
	struct memory_access access = {
		call,
		{.pointer = pointer},
		.reads = !token_contains(name, "store") && !token_contains(name, "init"),
		.writes = !token_contains(name, "load"),
		.size = pointer->size,
	};

	if (pointer->is_pointer && (access.size == 4 || access.size == 8))
		checker_wrap(checker, pointer,
			     checker_printf(checker, "%s%s",
					    checked_argument(checker, &access, access.size),
					    cast_to_bytes(checker, pointer)),
			     "))");
}

/* vload4(i, p) becomes vload4(0, checked(i * 16 + (char *)p)). */
static void check_vector_access(struct checker *checker, const struct syntax_node *call,
				bool is_store)
{
	const struct syntax_node *offset = call->children[call->child_count - 2];
	const struct syntax_node *pointer = call->children[call->child_count - 1];
	struct token name = flow_builtin(&checker->flow, call);
	unsigned lanes = is_store ? call->children[1]->lanes : call->lanes;
	bool is_aligned = token_contains(name, "a_half");
	uint64_t stride = (is_aligned && lanes == 3 ? 4 : lanes) * pointer->size;
	struct memory_access access = {call,
				       {.pointer = pointer},
				       .reads = !is_store,
				       .writes = is_store,
				       .size = lanes * pointer->size};

	if (!pointer->is_pointer || !access.size)
		return;
	checker_wrap(checker, offset,
		     checker_printf(checker, "0, %s(size_t)(",
				    checked_argument(checker, &access,
						     is_aligned ? stride : pointer->size)),
		     checker_printf(checker, ") * %" PRIu64, stride));
	checker_replace_after(checker, offset, " + ");
	checker_wrap(checker, pointer, cast_to_bytes(checker, pointer), "))");
}

/* A copy that would leave either object copies nothing. All work-items decide alike. */
static void check_async_copy(struct checker *checker, const struct syntax_node *call)
{
	const struct syntax *syntax = checker->flow.syntax;
	bool is_strided = call->child_count == 6;

	if (instrumenter_must_define(&checker->instrumenter, "copy"))
		fputs(NOINLINE
		      "size_t cld_copy(cld_state *s, uint k, ulong objects, ulong forbidden,\n"
		      "    ulong at, uint size, ulong stride, size_t count) {\n"
		      "  return count && cld_access(s, k, objects, forbidden, at,\n"
		      "    ((count - 1) * stride + 1) * size, 1) == CLD_FINE ? count : 0;\n}\n",
		      checker->functions.out);
	for (size_t i = 1; i <= 2; i++) {
		const struct syntax_node *pointer = call->children[i];
		struct memory_access access = {
			call, {.pointer = pointer}, .reads = i == 2, .writes = i == 1};
		const char *stride = is_strided && node_space(pointer) == SPACE_GLOBAL
					     ? checker_copy(checker, call->children[4])
					     : "1";

		if (!node_is_pure(syntax, pointer) ||
		    (is_strided && !node_is_pure(syntax, call->children[4])))
			continue;
		checker_wrap(checker, call->children[3],
			     checker_printf(checker,
					    "cld_copy(%s, CLD_ADDRESS(%s), %" PRIu64 ", %s, (",
					    add_pointer_checks(checker, &access),
					    checker_copy(checker, pointer), pointer->size, stride),
			     "))");
	}
}

void check_accesses(struct checker *checker, const struct syntax_node *node)
{
	struct token name = flow_builtin(&checker->flow, node);
	bool is_subscript = node->kind == CXCursor_ArraySubscriptExpr && node->child_count == 2;

	if (is_subscript)
		check_inner_index(checker, node);
	if ((is_subscript && !node_picks_lanes(node)) || node->kind == CXCursor_MemberRefExpr ||
	    flow_is_unary(&checker->flow, node, "*"))
		check_lvalue(checker, node);
	else if (token_begins_with(name, "atom") && node->child_count > 1)
		check_atomic(checker, node, name);
	else if (token_begins_with(name, "vload") && node->child_count == 3)
		check_vector_access(checker, node, false);
	else if (token_begins_with(name, "vstore") && node->child_count == 4)
		check_vector_access(checker, node, true);
	else if (token_begins_with(name, "async_work_group_") &&
		 (node->child_count == 5 || node->child_count == 6))
		check_async_copy(checker, node);
}

static void register_variable(struct checker *checker, const struct syntax_node *node)
{
	const struct flow *flow = &checker->flow;
	const char *name = checker_copy(checker, node);

	for (size_t i = 0; i < flow->object_count; i++)
		if (flow->objects[i].declaration == node->declaration)
			checker_wrap(checker, node,
				     checker_printf(checker,
						    "(*(cld_s->bases[%zu] = %s(&%s), "
						    "cld_s->sizes[%zu] = sizeof %s, &",
						    i, spaces[node_space(node)].address, name, i,
						    name),
				     "))");
}

void check_register_objects(struct checker *checker)
{
	const struct flow *flow = &checker->flow;
	struct instrumenter *instrumenter = &checker->instrumenter;

	if (checker->largest_access[SPACE_LOCAL])
		splice_insert(
			&instrumenter->splices, instrumenter->opening,
			"__local char cld_sink[4 * CLD_LOCAL] __attribute__((aligned(CLD_LOCAL)));"
			" cld_s->local_sink = cld_sink;\n");
	for (size_t i = 0; i < flow->object_count; i++) {
		const struct checked_object *object = &flow->objects[i].description;

		if (object->argument >= 0 &&
		    flow->syntax->kernel->parameters[object->argument].is_pointer)
			splice_insert(&instrumenter->splices, instrumenter->opening,
				      checker_printf(checker, "cld_s->bases[%zu] = %s(%s);\n", i,
						     spaces[object->space].address, object->name));
	}
	for (size_t i = 0; i < flow->syntax->node_count; i++)
		if (flow->is_escaping[i])
			register_variable(checker, flow->syntax->nodes[i]);
}
