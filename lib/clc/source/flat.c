#include "lib/clc/source/flat.h"

#include "lib/base/number.h"
#include "lib/clc/libclang.h"
#include "lib/clc/parse.h"
#include "lib/clc/source/quote.h"
#include "lib/util/buffer.h"

/* JSON wants UTF-8. Other bytes can only be in what a kernel prints. */
static json_t *ascii_text(CXString string)
{
	SCOPED_ARENA(arena);
	char *text = (char *)libclang_text(string, &arena);

	for (char *at = text; *at; at++)
		if (*at & 0x80)
			*at = '?';
	return json_string(text);
}

static int add_annotation(CXCursor cursor, CXCursor parent, void *annotations)
{
	(void)parent;
	if (cursor.kind == CXCursor_AnnotateAttr)
		json_array_append_new(annotations, ascii_text(clang.getCursorSpelling(cursor)));
	return CXChildVisit_Recurse;
}

static json_t *describe_pieces(void *unit, const char *main_file, const void *context)
{
	json_t *annotations = must(json_array());

	(void)main_file;
	(void)context;
	for (unsigned i = 0; i < clang.getNumDiagnostics(unit); i++) {
		void *diagnostic = clang.getDiagnostic(unit, i), *file;

		clang.getExpansionLocation(clang.getDiagnosticLocation(diagnostic), &file, NULL,
					   NULL, NULL);
		if (file && clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
			return json_pack("{so}", "problem",
					 ascii_text(clang.getDiagnosticSpelling(diagnostic)));
	}
	clang.visitChildren(clang.getTranslationUnitCursor(unit), add_annotation, annotations);
	return json_pack("{so}", "pieces", annotations);
}

static json_t *preprocess(struct quoter *quoter, const struct flat_request *request)
{
	struct build build = *request->recipe->used;

	build.inputs = must(arena_alloc(quoter->arena, build.input_count, sizeof *build.inputs));
	for (size_t i = 0; i < build.input_count; i++) {
		struct build_input *input = &build.inputs[i];

		*input = request->recipe->used->inputs[i];
		for (size_t j = 1; input->name && j < request->texts.count; j++)
			if (strcmp(request->texts.items[j].name, input->name) == 0)
				input->data = quote_text(quoter, &request->texts.items[j]);
	}
	return parse_source(&(struct parse_request){
		.device = request->device,
		.build = &build,
		.code = quote_text(quoter, &request->texts.items[0]),
		.flags = request->recipe->flags,
		.prelude = must(
			arena_printf(quoter->arena, "%s%s", request->predefined, QUOTING_MACROS)),
		.describe = describe_pieces,
	});
}

struct assembly {
	struct flat *flat;
	const struct quoter *quoter;
	FILE *out;
};

static size_t position(const struct assembly *assembly)
{
	return (size_t)ftell(assembly->out);
}

static void put_plain(const struct assembly *assembly, struct span source)
{
	const char *text = source.text->bytes.data;
	struct scanner scanner = {text + source.begin, text + source.end, false};

	for (struct token token; (token = scan_token(&scanner)).kind; scanner.at_line_start = false)
		if (token.kind == TOKEN_COMMENT || (token.kind == TOKEN_SPACE && *token.text <= 0))
			fprintf(assembly->out, "%*s", (int)token.length, "");
		else
			fwrite(token.text, 1, token.length, assembly->out);
}

static void put_expansion(const struct assembly *assembly, const char *text)
{
	struct flat *flat = assembly->flat;

	for (const char *found; (found = strstr(text, LANDMARK_PREFIX));) {
		uint64_t number;

		fwrite(text, 1, (size_t)(found - text), assembly->out);
		text = found + strlen(LANDMARK_PREFIX);
		if (!number_scan(&text, &number) || number >= assembly->quoter->landmark_count)
			continue;
		text += *text == ' ';

		struct landmark landmark = assembly->quoter->landmarks[number];
		landmark.offset = position(assembly);
		*APPEND(assembly->quoter->arena, flat->landmarks, flat->landmark_count) = landmark;
	}
	fputs(text, assembly->out);
}

static void put_piece(const struct assembly *assembly, const char *annotation)
{
	struct flat *flat = assembly->flat;
	uint64_t number;

	if (!number_scan(&annotation, &number) || number >= assembly->quoter->piece_count)
		return;

	struct piece piece = assembly->quoter->pieces[number];
	piece.begin = position(assembly);
	if (piece.is_expanded)
		put_expansion(assembly, annotation + (*annotation == ' '));
	else
		put_plain(assembly, piece.source);
	piece.end = position(assembly);
	/* A file may end in the middle of a directive's line. */
	fputc(piece.source.end == piece.source.text->bytes.size ? '\n' : ' ', assembly->out);
	*APPEND(assembly->quoter->arena, flat->pieces, flat->piece_count) = piece;
}

const char *flat_make(struct flat *flat, const struct flat_request *request, struct arena *arena)
{
	struct quoter quoter = {.macros = request->macros, .arena = arena};
	json_auto_t *answer = preprocess(&quoter, request);
	const char *problem = json_string_value(json_object_get(answer, "problem"));

	*flat = (struct flat){0};
	if (problem)
		return must(arena_printf(arena, "its macros cannot be expanded: %s", problem));

	struct buffer buffer;
	struct assembly assembly = {flat, &quoter, buffer_open(&buffer)};
	size_t index;
	const json_t *annotation;
	macros_put_undefinitions(request->macros, assembly.out);
	json_array_foreach(json_object_get(answer, "pieces"), index, annotation)
		put_piece(&assembly, json_string_value(annotation));
	flat->text = buffer_close(&buffer, arena);
	return flat->piece_count ? NULL : "its source is empty";
}

const struct piece *flat_piece_at(const struct flat *flat, size_t offset)
{
	size_t low = 0, high = flat->piece_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(flat->pieces[middle].begin <= offset ? &low : &high) = middle;
	}
	return &flat->pieces[low];
}

const struct landmark *flat_landmark_from(const struct flat *flat, size_t offset)
{
	size_t low = 0, high = flat->landmark_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (flat->landmarks[middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == flat->landmark_count ||
	    flat->landmarks[low].offset >= flat_piece_at(flat, offset)->end)
		return NULL;
	return &flat->landmarks[low];
}
