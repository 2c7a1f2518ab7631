#include "lib/clc/source/preprocessed.h"

#include <assert.h>

#include "lib/base/number.h"
#include "lib/clc/libclang.h"
#include "lib/clc/parse.h"
#include "lib/clc/source/stringify.h"
#include "lib/util/text_buffer.h"

/*
 * JSON needs UTF-8. Bytes beyond ASCII can only be in what a kernel prints, so they are replaced.
 */
static json_t *ascii_text(CXString string)
{
	SCOPED_ARENA(arena);
	char *text = (char *)libclang_text(string, &arena);

	for (char *at = text; *at; at++)
		if (*at & 0x80)
			*at = '?';
	return json_string(text);
}

static enum CXChildVisitResult add_annotation(CXCursor cursor, CXCursor parent, void *annotations)
{
	(void)parent;
	if (cursor.kind == CXCursor_AnnotateAttr)
		json_array_append_new(annotations, ascii_text(clang.getCursorSpelling(cursor)));
	return CXChildVisit_Recurse;
}

static json_t *describe_pieces(CXTranslationUnit tu, const char *main_file, const void *context)
{
	json_t *annotations = must(json_array());

	(void)main_file;
	(void)context;
	for (unsigned i = 0; i < clang.getNumDiagnostics(tu); i++) {
		CXDiagnostic diagnostic = clang.getDiagnostic(tu, i);
		CXFile file;

		clang.getExpansionLocation(clang.getDiagnosticLocation(diagnostic), &file, NULL,
					   NULL, NULL);
		if (file && clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
			return json_pack("{so}", "reason",
					 ascii_text(clang.getDiagnosticSpelling(diagnostic)));
	}
	clang.visitChildren(clang.getTranslationUnitCursor(tu), add_annotation, annotations);
	return json_pack("{so}", "pieces", annotations);
}

static json_t *expand_with_libclang(struct stringifier *stringifier,
				    const struct preprocess_request *request)
{
	struct compile_unit unit = *request->unit;
	struct build build = *unit.build;

	build.inputs =
		must(arena_alloc(stringifier->arena, build.input_count, sizeof *build.inputs));
	for (size_t i = 0; i < build.input_count; i++) {
		struct build_input *input = &build.inputs[i];

		*input = request->unit->build->inputs[i];
		for (size_t j = 1; input->name && j < request->texts.count; j++)
			if (strcmp(request->texts.items[j].name, input->name) == 0)
				input->data = stringify_text(stringifier, &request->texts.items[j]);
	}
	unit.build = &build;
	unit.code = stringify_text(stringifier, &request->texts.items[0]);
	return parse_source(&(struct parse_request){
		.unit = &unit,
		.prelude = must(arena_printf(stringifier->arena, "%s%s", request->predefined,
					     STRINGIFY_MACROS)),
		.export = describe_pieces,
	});
}

struct assembly {
	struct preprocessed *preprocessed;
	const struct stringifier *stringifier;
	FILE *out;
};

static size_t position(const struct assembly *assembly)
{
	return (size_t)ftell(assembly->out);
}

/*
 * Comments, NULs and byte order marks become spaces, so that offsets within the piece do not
 * change.
 */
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

/* Takes the markers out of an expansion, and notes where they stood. */
static void put_expansion(const struct assembly *assembly, const char *text)
{
	struct preprocessed *preprocessed = assembly->preprocessed;

	for (const char *found; (found = strstr(text, MARKER_PREFIX));) {
		uint64_t number;

		fwrite(text, 1, (size_t)(found - text), assembly->out);
		text = found + strlen(MARKER_PREFIX);
		if (!number_scan(&text, &number) || number >= assembly->stringifier->marker_count)
			continue;
		if (*text == ' ')
			text++;

		struct token_marker marker = assembly->stringifier->markers[number];
		marker.offset = position(assembly);
		*APPEND(assembly->stringifier->arena, preprocessed->markers,
			preprocessed->marker_count) = marker;
	}
	fputs(text, assembly->out);
}

static void put_piece(const struct assembly *assembly, const char *annotation)
{
	struct preprocessed *preprocessed = assembly->preprocessed;
	uint64_t number;

	if (!number_scan(&annotation, &number) || number >= assembly->stringifier->piece_count)
		return;

	struct piece piece = assembly->stringifier->pieces[number];
	piece.begin = position(assembly);
	if (*annotation == ' ')
		annotation++;
	if (piece.is_expanded)
		put_expansion(assembly, annotation);
	else
		put_plain(assembly, piece.source);
	piece.end = position(assembly);
	/* A file may end in the middle of a directive's line. */
	fputc(piece.source.end == piece.source.text->bytes.size ? '\n' : ' ', assembly->out);
	*APPEND(assembly->stringifier->arena, preprocessed->pieces, preprocessed->piece_count) =
		piece;
}

const char *preprocessed_make(struct preprocessed *preprocessed,
			      const struct preprocess_request *request, struct arena *arena)
{
	struct stringifier stringifier = {.macros = request->macros, .arena = arena};
	json_auto_t *answer = expand_with_libclang(&stringifier, request);
	const char *reason = json_string_value(json_object_get(answer, "reason"));

	*preprocessed = (struct preprocessed){0};
	if (reason)
		return must(arena_printf(arena, "its macros cannot be expanded: %s", reason));

	struct text_buffer buffer;
	struct assembly assembly = {preprocessed, &stringifier, text_buffer_open(&buffer)};
	size_t index;
	const json_t *annotation;
	macros_put_undefinitions(request->macros, assembly.out);
	json_array_foreach(json_object_get(answer, "pieces"), index, annotation)
		put_piece(&assembly, json_string_value(annotation));
	preprocessed->text = text_buffer_close(&buffer, arena);
	return preprocessed->piece_count ? NULL : "its source is empty";
}

const struct piece *preprocessed_piece_at(const struct preprocessed *preprocessed, size_t offset)
{
	size_t low = 0, high = preprocessed->piece_count;

	assert(preprocessed->piece_count);
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (preprocessed->pieces[middle].begin <= offset)
			low = middle;
		else
			high = middle;
	}
	return &preprocessed->pieces[low];
}

const struct token_marker *preprocessed_marker_from(const struct preprocessed *preprocessed,
						    size_t offset)
{
	size_t low = 0, high = preprocessed->marker_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (preprocessed->markers[middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == preprocessed->marker_count ||
	    preprocessed->markers[low].offset >= preprocessed_piece_at(preprocessed, offset)->end)
		return NULL;
	return &preprocessed->markers[low];
}
