#include "analysis/instrument/checked/checker.h"

#include <inttypes.h>
#include <stdarg.h>

/*
 * The added functions are not inlined, which keeps the build short. Where there is a generic
 * address space, all addresses are taken in it, so that they can be compared. A driver may define
 * the macro of that feature even for OpenCL C 1.2, which lacks it.
 *
 * cld_access() returns the part of the sink to use instead of the address, CLD_FINE, or CLD_ROUND
 * if the address is to be rounded down. An access has three checks with consecutive numbers: its
 * bounds, its alignment and its permission.
 */
/* clang-format off */
static const char runtime[] =
	"#if __OPENCL_C_VERSION__ == 200 || \\\n"
	"  (__OPENCL_C_VERSION__ > 200 && defined __opencl_c_generic_address_space)\n"
	"#define CLD_ADDRESS(p) ((ulong)(size_t)(const volatile char *)(p))\n"
	"#else\n"
	"#define CLD_ADDRESS(p) ((ulong)(size_t)(p))\n"
	"#endif\n"
	"#define CLD_CONSTANT_ADDRESS(p) ((ulong)(size_t)(p))\n"
	"#define CLD_MIN(a, b) ((a) < (b) ? (a) : (b))\n"
	"enum { CLD_OBSERVE, CLD_MEND, CLD_POISON, CLD_POISON_NAN, CLD_FINE, CLD_ROUND };\n"
	"typedef struct {\n"
	"  uint mode, count, order, item[3];\n"
	"  int lowest, highest;\n"
	"  ulong operands[4];\n"
	"} cld_record;\n"
	"typedef struct {\n"
	"  char sink[4 * CLD_MAX_ACCESS];\n"
	"  ulong sizes[CLD_MAX_OBJECTS];\n"
	"  uint failed, padding;\n"
	"} cld_header;\n"
	"typedef struct {\n"
	"  char sink[4 * CLD_PRIVATE] __attribute__((aligned(CLD_PRIVATE)));\n"
	"  __global cld_header *header;\n"
	"  __local char *local_sink;\n"
	"  uint item[3];\n"
	"  ulong bases[CLD_OBJECTS], sizes[CLD_OBJECTS];\n"
	"} cld_state;\n"
	"#define CLD_RECORD(s, k) ((__global cld_record *)((s)->header + 1) + (k))\n"
	NOINLINE "void cld_open(cld_state *s, __global uint *buffer, uint x, uint y, uint z) {\n"
	"  s->header = (__global cld_header *)buffer;\n"
	"  s->item[0] = x, s->item[1] = y, s->item[2] = z;\n"
	"  for (int i = 0; i < CLD_OBJECTS; i++)\n"
	"    s->bases[i] = 0, s->sizes[i] = s->header->sizes[i];\n"
	"}\n"
	"#define cld_begin(s, buffer) \\\n"
	"  cld_open(s, buffer, get_global_id(0), get_global_id(1), get_global_id(2))\n"
	"#define cld_end(s)\n"
	NOINLINE "uint cld_hit(cld_state *s, uint k, ulong a, ulong b, ulong c, ulong d) {\n"
	"  __global cld_record *r = CLD_RECORD(s, k);\n"
	"  if (r->count < CLD_MAX_COUNT && atomic_inc(&r->count) == 0) {\n"
	"    r->order = atomic_inc(&s->header->failed);\n"
	"    r->item[0] = s->item[0], r->item[1] = s->item[1], r->item[2] = s->item[2];\n"
	"    r->operands[0] = a, r->operands[1] = b, r->operands[2] = c, r->operands[3] = d;\n"
	"  }\n"
	"  return r->mode;\n"
	"}\n"
	NOINLINE "uint cld_stray(cld_state *s, uint k, long offset, ulong bytes, ulong size,\n"
	"    uint object) {\n"
	"  __global cld_record *r = CLD_RECORD(s, k);\n"
	"  int near = convert_int_sat(offset);\n"
	"  if (near < r->lowest) atomic_min(&r->lowest, near);\n"
	"  if (near > r->highest) atomic_max(&r->highest, near);\n"
	"  return cld_hit(s, k, offset, bytes, size, object);\n"
	"}\n"
	"#define CLD_FITS(offset, bytes, size) ((bytes) <= (size) && (offset) <= (size) - (bytes))\n"
	"uint cld_access(cld_state *s, uint k, ulong objects, ulong forbidden, ulong at,\n"
	"    ulong bytes, uint alignment) {\n"
	"  ulong least = ULONG_MAX, offset = at;\n"
	"  uint nearest = CLD_MAX_OBJECTS;\n"
	"  for (ulong rest = objects; rest && least; ) {\n"
	"    uint i = 63 - clz(rest);\n"
	"    ulong here = at - s->bases[i], size = s->sizes[i];\n"
	"    ulong distance = CLD_FITS(here, bytes, size) ? 0\n"
	"      : (long)here < 0 ? -here : here + bytes - size;\n"
	"    if (distance < least) least = distance, nearest = i, offset = here;\n"
	"    rest ^= 1UL << i;\n"
	"  }\n"
	"  if (objects && least) return cld_stray(s, k, offset, bytes, s->sizes[nearest], nearest);\n"
	"  if (forbidden >> nearest & 1 &&\n"
	"      cld_hit(s, k + 2, offset, bytes, s->sizes[nearest], nearest) >= CLD_POISON)\n"
	"    return CLD_POISON;\n"
	"  if (offset & (alignment - 1) &&\n"
	"      cld_hit(s, k + 1, offset, bytes, alignment, nearest) >= CLD_POISON)\n"
	"    return CLD_ROUND;\n"
	"  return CLD_FINE;\n"
	"}\n";
/* clang-format on */

const char *checker_printf(const struct checker *checker, const char *format, ...)
{
	struct text_buffer buffer;
	va_list arguments;

	va_start(arguments, format);
	vfprintf(text_buffer_open(&buffer), format, arguments);
	va_end(arguments);
	return text_buffer_close(&buffer, checker->arena).data;
}

size_t checker_add(struct checker *checker, struct check check)
{
	check.number = checker->check_count;
	*APPEND(checker->arena, checker->checks, checker->check_count) = check;
	return check.number;
}

void checker_wrap(struct checker *checker, const struct syntax_node *node, const char *opening,
		  const char *closing)
{
	const char **before = &checker->openings[node->number];
	const char **after = &checker->closings[node->number];

	/* The blank keeps the text apart from a word before it, as in `return(x)`. */
	*before = checker_printf(checker, " %s%s", opening, *before ? *before : "");
	*after = checker_printf(checker, "%s%s", *after ? *after : "", closing);
}

void checker_replace_after(struct checker *checker, const struct syntax_node *node,
			   const char *text)
{
	const struct syntax *syntax = checker->flow.syntax;

	splice_token(syntax, &checker->instrumenter.splices,
		     peek_nonblank(syntax_scan(syntax, node->end, syntax->text.size)), text);
}

const char *checker_copy(const struct checker *checker, const struct syntax_node *node)
{
	const struct syntax *syntax = checker->flow.syntax;
	struct scanner scanner = syntax_scan(syntax, node->begin, node->end);
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token.kind == TOKEN_DIRECTIVE)
			continue;
		fprintf(out, "%.*s ", (int)token.length, token.text);
		if (!token_is(peek_nonblank(scanner), "(") || !syntax_function_named(syntax, token))
			continue;
		scan_nonblank(&scanner);
		fputs(token_is(peek_nonblank(scanner), ")") ? "(cld_s" : "(cld_s, ", out);
	}
	return text_buffer_close(&buffer, checker->arena).data;
}

static void insert_wrappings(struct checker *checker, const struct syntax_node *node)
{
	struct splices *splices = &checker->instrumenter.splices;

	if (checker->openings[node->number])
		splice_insert(splices, node->begin, checker->openings[node->number]);
	for (size_t i = 0; i < node->child_count; i++)
		insert_wrappings(checker, node->children[i]);
	if (checker->closings[node->number])
		splice_insert(splices, node->end, checker->closings[node->number]);
}

/* A power of two, so that each part of a sink is aligned for any access. */
static uint64_t sink_part_size(const struct checker *checker, enum address_space space)
{
	uint64_t size = 4;

	while (size < checker->largest_access[space])
		size *= 2;
	return size;
}

/* Constant memory cannot be filled when it is needed, as the other sinks are. */
static void define_constant_sink(FILE *out, uint64_t size)
{
	static const int fillers[] = {[MODE_POISON] = 0x7f, [MODE_POISON_NAN] = -1};

	fputs("__constant char cld_constant_sink[] __attribute__((aligned(CLD_CONSTANT))) = {",
	      out);
	for (uint64_t i = 0; i < COUNT_OF(fillers) * size; i++)
		fprintf(out, "%d,", fillers[i / size]);
	fputs("};\n", out);
}

struct bytes checker_finish(struct checker *checker)
{
	const struct syntax *syntax = checker->flow.syntax;
	FILE *out = checker->instrumenter.definitions.out;

	fprintf(out,
		"#define CLD_MAX_ACCESS %d\n#define CLD_MAX_OBJECTS %d\n#define CLD_MAX_COUNT %u\n"
		"#define CLD_OBJECTS %zu\n#define CLD_PRIVATE %" PRIu64 "\n"
		"#define CLD_LOCAL %" PRIu64 "\n#define CLD_CONSTANT %" PRIu64 "\n%s",
		MAX_ACCESS_SIZE, MAX_OBJECTS, MAX_VIOLATION_COUNT,
		MAX(checker->flow.object_count, 1), sink_part_size(checker, SPACE_PRIVATE),
		sink_part_size(checker, SPACE_LOCAL), sink_part_size(checker, SPACE_CONSTANT),
		runtime);
	if (checker->largest_access[SPACE_CONSTANT])
		define_constant_sink(out, sink_part_size(checker, SPACE_CONSTANT));
	fputs(text_buffer_close(&checker->functions, checker->arena).data, out);
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body)
			insert_wrappings(checker, syntax->functions[i].body);
	return instrumenter_end(&checker->instrumenter);
}
