/*
 * A site keeps its operands in temporaries, and passes them with its result to a check:
 *
 *   a * b + c    ({ float t0, t1, t2;
 *                   float r = (t0 = a) * (t1 = b) + (t2 = c);
 *                   check(r, t0, t1, t2); })
 *
 * The expression itself stays as it is, so the compiler may still fuse it. The checks get and test
 * integers, since -cl-finite-math-only lets a compiler assume that no float is a NaN.
 */
#include "analysis/instrument/nonfinite/watch.h"

#include "analysis/instrument/instrumenter.h"
#include "lib/util/util.h"

/*
 * cld_class() gives 0 for a finite value, 1 for an infinity and 2 for a NaN. cld_event() relies on
 * the values of enum made_kind. It heals a NaN to 0, and an infinity to a number that is large, but
 * leaves room for further products.
 */
static const char runtime[] =
	"typedef struct {\n"
	"  uint focus, item, occurrence, heals_later, occurrences, has_logged, lane, unused;\n"
	"  ulong result, operands[8];\n"
	"  uint events[1];\n"
	"} cld_shared;\n"
	"typedef struct { __global cld_shared *shared; uint item, time, seen; } cld_state;\n"
	"uint cld_item(uint d) { return get_global_id(d) - get_global_offset(d); }\n"
	"void cld_begin(cld_state *s, __global uint *buffer) {\n"
	"  s->shared = (__global cld_shared *)buffer;\n"
	"  s->item = cld_item(0) +\n"
	"    get_global_size(0) * (cld_item(1) + get_global_size(1) * cld_item(2));\n"
	"  s->time = s->seen = 0;\n"
	"}\n"
	"void cld_end(cld_state *s) {}\n"
	"uint cld_class(ulong bits, uint size) {\n"
	"  ulong infinity = size == 2 ? 0x7c00UL : size == 4 ? 0x7f800000UL : 0x7ffUL << 52;\n"
	"  bits &= (1UL << (8 * size - 1)) - 1;\n"
	"  return (bits >= infinity) + (bits > infinity);\n"
	"}\n" NOINLINE
	"ulong cld_event(cld_state *s, uint site, uint lane, ulong r, uint size, uint worst,\n"
	"    ulong a, ulong b, ulong c, ulong d, ulong e, ulong f, ulong g, ulong h) {\n"
	"  __global cld_shared *all = s->shared;\n"
	"  uint made = cld_class(r, size), number = 3 * site + made - 1 + worst;\n"
	"  if (made <= worst) return r;\n"
	"  __global uint *event = all->events + 3 * number;\n"
	"  uint heals = event[0];\n"
	"  if (s->item < event[1]) atomic_min(event + 1, s->item);\n"
	"  if (s->time < event[2]) atomic_min(event + 2, s->time);\n"
	"  if (number == all->focus && s->item == all->item) {\n"
	"    if (s->seen == all->occurrence) {\n"
	"      all->has_logged = 1; all->lane = lane; all->result = r;\n"
	"      __global ulong *to = all->operands;\n"
	"      to[0] = a; to[1] = b; to[2] = c; to[3] = d;\n"
	"      to[4] = e; to[5] = f; to[6] = g; to[7] = h;\n"
	"    }\n"
	"    heals |= all->heals_later && s->seen > all->occurrence;\n"
	"    all->occurrences = ++s->seen;\n"
	"  }\n"
	"  heals |= all->heals_later && number == all->focus && s->item > all->item;\n"
	"  if (!heals) return r;\n"
	"  ulong large = size == 2 ? 0x5800UL : size == 4 ? 0x4f800000UL : 0x41fUL << 52;\n"
	"  return made == 2 ? 0 : (r & 1UL << (8 * size - 1)) | large;\n"
	"}\n";

struct watcher {
	const struct code *code;
	const struct syntax *syntax;
	struct instrumenter instrumenter;
	struct watched_kernel kernel;
	/* For each node: the temporary that takes its value, or NULL. */
	const char **temporaries;
	/* For each node: it is a product that is watched as a part of its sum. */
	bool *is_fused;
	struct arena *arena;
};

/* The unsigned type with the node's size and lanes. */
static const char *bits_type(const struct syntax_node *node, struct arena *arena)
{
	const struct type *leaf = type_scalar(TYPE_UNSIGNED, node->leaf->size);

	return node->lanes > 1 ? type_vector(leaf, node->lanes, arena)->name : leaf->name;
}

/* Writes the test of one lane of the result `r`, whose operands are o0, o1 and so on. */
static void write_lane_check(struct watcher *watcher, const struct watched_site *site,
			     unsigned lane)
{
	const char *of_result = instrumenter_lane(&watcher->instrumenter, lane, site->value->lanes);
	const char *worst = "0u", *logged = "";
	struct arena *arena = watcher->arena;
	size_t count = 0;

	for (size_t i = 0; i < site->operand_count; i++) {
		const struct syntax_node *operand = site->operands[i];

		for (unsigned at = 0; at < operand->lanes && count < MAX_OPERANDS; at++) {
			if (!site->is_geometric && operand->lanes > 1 && at != lane)
				continue;

			const char *value = must(arena_printf(
				arena, "o%zu%s", i,
				instrumenter_lane(&watcher->instrumenter, at, operand->lanes)));
			logged = must(arena_printf(arena, "%s, %s", logged, value));
			count++;
			if (node_is_real(operand))
				worst = must(arena_printf(arena, "max(%s, cld_class(%s, %u))",
							  worst, value,
							  (unsigned)operand->leaf->size));
		}
	}
	for (; count < MAX_OPERANDS; count++)
		logged = must(arena_printf(arena, "%s, 0", logged));
	fprintf(watcher->instrumenter.definitions.out,
		"  if (cld_class(r%1$s, %2$u)) r%1$s = cld_event(s, site, %3$u, r%1$s, %2$u, "
		"%4$s%5$s);\n",
		of_result, (unsigned)site->value->leaf->size, lane, worst, logged);
}

/* Defines the check for the site's types on first use, and returns its name. */
static const char *define_check(struct watcher *watcher, const struct watched_site *site)
{
	struct arena *arena = watcher->arena;
	FILE *out = watcher->instrumenter.definitions.out;
	const char *type = bits_type(site->value, arena), *parameters = "";
	const char *name = must(
		arena_printf(arena, "cld_check_%s%s", type, site->is_geometric ? "_whole" : ""));
	bool has_three_lanes = site->value->lanes == 3;

	for (size_t i = 0; i < site->operand_count; i++) {
		name = must(arena_printf(arena, "%s_%s", name,
					 node_type_name(site->operands[i], arena)));
		parameters = must(arena_printf(arena, "%s, %s o%zu", parameters,
					       bits_type(site->operands[i], arena), i));
		has_three_lanes |= site->operands[i]->lanes == 3;
	}
	if (!instrumenter_must_define(&watcher->instrumenter, name))
		return name;
	/* Intel's compiler for AVX-512 passes a 3-vector wrongly unless it is inlined. */
	fprintf(out, "%s%s %s(cld_state *s, uint site, %s r%s) {\n  s->time++;\n",
		has_three_lanes ? "" : NOINLINE, type, name, type, parameters);
	for (unsigned lane = 0; lane < site->value->lanes; lane++)
		write_lane_check(watcher, site, lane);
	fputs("  return r;\n}\n", out);
	return name;
}

/* The lvalue of an update, in a form that can be evaluated several times. */
static const char *lvalue_text(struct watcher *watcher, const struct syntax_node *update)
{
	if (node_is_pure(watcher->syntax, update->children[0]))
		return node_text(watcher->syntax, update->children[0], watcher->arena);
	return must(arena_printf(watcher->arena, "*cld_p%zu", update->number));
}

/* Declares the temporaries, and adds them to the check's `arguments`. */
static const char *declare_operands(struct watcher *watcher, const struct watched_site *site,
				    const char **arguments)
{
	struct arena *arena = watcher->arena;
	const char *declarations = "";

	for (size_t i = 0; i < site->operand_count; i++) {
		const struct syntax_node *operand = site->operands[i];
		const char *name = must(arena_printf(arena, "cld_t%zu_%zu", site->node->number, i));
		const char *value = NULL;

		/* A literal stays in its place, where it may select another algorithm. */
		if (site->is_update && i == 0)
			value = lvalue_text(watcher, site->node);
		else if (operand->kind == CXCursor_FloatingLiteral)
			value = node_text(watcher->syntax, operand, arena);
		else
			watcher->temporaries[operand->number] = name;
		declarations = must(arena_printf(arena, "%s%s %s%s%s; ", declarations,
						 node_type_name(operand, arena), name,
						 value ? " = " : "", value ? value : ""));
		*arguments = must(arena_printf(arena, "%s, as_%s(%s)", *arguments,
					       bits_type(operand, arena), name));
	}
	return declarations;
}

static const char *check_call(struct watcher *watcher, const struct watched_site *site,
			      const char *result, const char *arguments)
{
	return must(arena_printf(watcher->arena, "as_%s(%s(cld_s, %zu, as_%s(%s)%s))",
				 node_type_name(site->value, watcher->arena),
				 define_check(watcher, site),
				 (size_t)(site - watcher->kernel.sites),
				 bits_type(site->value, watcher->arena), result, arguments));
}

/*
 * A half that vstore_half() makes is never a value in the kernel. So its argument is checked as if
 * that became infinite, and is healed to a number that a half can hold.
 */
static const char *open_half_store(struct watcher *watcher, const struct watched_site *site)
{
	struct arena *arena = watcher->arena;
	const char *type = node_type_name(site->value, arena);
	const char *overflowed = must(arena_printf(
		arena, "fabs(cld_v) >= (%1$s)%2$s ? copysign((%1$s)INFINITY, cld_v) : cld_v", type,
		site->half_limit));
	const char *operand =
		must(arena_printf(arena, ", as_%s(cld_v)", bits_type(site->value, arena)));

	splice_insert(&watcher->instrumenter.splices, site->value->begin,
		      arena_printf(arena, "({ %s cld_v = (", type));
	return must(arena_printf(
		arena, "); %1$s cld_h = %2$s; fabs(cld_h) == (%1$s)0x1p32f ? (%1$s)1 : cld_h; })",
		type, check_call(watcher, site, overflowed, operand)));
}

/* Makes the splices at the site's beginning and inside it. Returns the text that must follow it. */
static const char *open_site(struct watcher *watcher, const struct watched_site *site)
{
	const struct syntax_node *node = site->node;
	struct splices *splices = &watcher->instrumenter.splices;
	struct arena *arena = watcher->arena;
	const char *arguments = "", *result = must(arena_printf(arena, "cld_r%zu", node->number));
	const char *start =
		must(arena_printf(arena, "%s%s %s = (", declare_operands(watcher, site, &arguments),
				  node_type_name(node, arena), result));
	const char *check = check_call(watcher, site, result, arguments);

	if (site->is_update && !node_is_pure(watcher->syntax, node->children[0])) {
		struct token word = node_token(watcher->syntax, node);

		splice_insert(splices, node->begin,
			      arena_printf(arena, "({ __auto_type cld_p%zu = &(", node->number));
		splice_token(watcher->syntax, splices, word,
			     arena_printf(arena, "); %s%s %.*s", start, lvalue_text(watcher, node),
					  (int)word.length, word.text));
	} else {
		splice_insert(splices, node->begin, arena_printf(arena, " ({ %s", start));
	}
	if (site->is_update)
		return must(
			arena_printf(arena, "); %s = %s; })", lvalue_text(watcher, node), check));
	return must(arena_printf(arena, "); %s; })", check));
}

static void mark_fused(struct watcher *watcher, const struct syntax_node *node)
{
	struct formula formula = formula_of(watcher->syntax, node);

	for (size_t i = 0; i < COUNT_OF(formula.terms); i++)
		if (formula.terms[i].product)
			watcher->is_fused[formula.terms[i].product->number] = true;
}

/* `store` is the store as half whose value the node is, or NULL. */
static void watch_tree(struct watcher *watcher, const struct syntax_node *node,
		       const struct watched_site *store)
{
	struct splices *splices = &watcher->instrumenter.splices;
	const char *temporary = watcher->temporaries[node->number], *closing = "";
	struct watched_site *site = &watcher->kernel.sites[watcher->kernel.site_count];

	if (node->is_static || node->kind == CXCursor_AsmStmt || node->kind == CXCursor_UnaryExpr)
		return;

	const char *after_store = store ? open_half_store(watcher, store) : "";
	if (temporary)
		splice_insert(splices, node->begin,
			      arena_printf(watcher->arena, " (%s = (", temporary));

	bool is_site = !watcher->is_fused[node->number] &&
		       watched_site_of(watcher->code, node, site, watcher->arena);
	if (is_site) {
		watcher->kernel.site_count++;
		mark_fused(watcher, node);
		if (!site->half_limit)
			closing = open_site(watcher, site);
	}
	/* An integer constant may have to stay one, and a marker is watched as a whole. */
	bool is_whole = (node->is_constant && !node_is_real(node) && node->leaf) ||
			(is_site && !site->operand_count);
	for (size_t i = 0; i < node->child_count && !is_whole; i++)
		watch_tree(watcher, node->children[i],
			   is_site && site->half_limit && node->children[i] == site->value ? site
											   : NULL);
	if (*closing || temporary || store)
		splice_insert(splices, node->end,
			      arena_printf(watcher->arena, "%s%s%s", closing, temporary ? "))" : "",
					   after_store));
}

struct watched_kernel watch_source(const struct code *code, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct watcher watcher = {
		.code = code,
		.syntax = syntax,
		.kernel.sites = must(
			arena_alloc(arena, syntax->node_count + 1, sizeof(struct watched_site))),
		.temporaries = must(arena_alloc(arena, syntax->node_count, sizeof(const char *))),
		.is_fused = must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		.arena = arena,
	};

	instrumenter_begin(&watcher.instrumenter, code, runtime, arena);
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body)
			watch_tree(&watcher, syntax->functions[i].body, NULL);
	watcher.kernel.text = instrumenter_end(&watcher.instrumenter);
	return watcher.kernel;
}
