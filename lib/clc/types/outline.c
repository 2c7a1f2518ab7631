#include "lib/clc/types/outline.h"

#include <ctype.h>
#include <limits.h>

#include "lib/base/must.h"
#include "lib/clc/types/casts.h"
#include "lib/clc/types/layout.h"
#include "lib/clc/types/stores.h"
#include "lib/clc/types/types.h"
#include "lib/driver/describe.h"

struct place {
	void *file;
	unsigned line, offset;
};

struct survey {
	void *main_file;
	const struct outline_request *request;
	CXCursor *kernels;
	size_t kernel_count;
	struct provenance provenance;
	/* The functions that the program declares, and so are not built in. */
	struct map prototypes;
	/*
	 * Clang takes an unknown type for int and goes on. An error is harmless to the parameters
	 * of other functions only if it is confined to one function or variable.
	 */
	struct complaint {
		struct place place;
		const char *text;
		bool fatal, confined;
	} * complaints;
	size_t complaint_count;
	/* Where the declaration just seen ends, if that was a variable. */
	struct place variable_end;
	json_t *functions;
	const char *variable, *doubtful_variable;
	struct arena arena;
};

static struct place place_of(CXSourceLocation location)
{
	struct place place;

	clang.getExpansionLocation(location, &place.file, &place.line, NULL, &place.offset);
	return place;
}

static void collect_complaints(struct survey *survey, void *unit)
{
	for (unsigned i = 0, count = clang.getNumDiagnostics(unit); i < count; i++) {
		void *diagnostic = clang.getDiagnostic(unit, i);
		int severity = clang.getDiagnosticSeverity(diagnostic);
		struct place place = place_of(clang.getDiagnosticLocation(diagnostic));

		/* One without a place is about an option that this version does not know. */
		if (severity < (place.file ? CXDiagnostic_Error : CXDiagnostic_Fatal))
			continue;
		*APPEND(&survey->arena, survey->complaints, survey->complaint_count) =
			(struct complaint){place,
					   libclang_text(clang.getDiagnosticSpelling(diagnostic),
							 &survey->arena),
					   severity == CXDiagnostic_Fatal, false};
	}
}

static bool is_between(struct place place, struct place start, struct place end)
{
	return place.file == start.file && place.offset >= start.offset &&
	       place.offset <= end.offset;
}

/* Those between two places whose text begins in a certain way. */
static void confine_complaints(struct survey *survey, struct place start, struct place end,
			       const char *beginning)
{
	for (size_t i = 0; i < survey->complaint_count; i++) {
		struct complaint *complaint = &survey->complaints[i];

		if (is_between(complaint->place, start, end) &&
		    strncmp(complaint->text, beginning, strlen(beginning)) == 0)
			complaint->confined = true;
	}
}

/* A declaration, and those that it uses: types, constants, variables and functions. */
struct uses {
	CXCursor *declarations;
	size_t count;
	struct map seen;
	struct arena arena;
};

static int add_use(CXCursor cursor, CXCursor parent, void *context)
{
	struct uses *uses = context;

	(void)parent;
	if (cursor.kind != CXCursor_TypeRef && cursor.kind != CXCursor_DeclRefExpr)
		return CXChildVisit_Recurse;

	CXCursor used = clang.getCursorReferenced(cursor);
	CXCursor definition = clang.getCursorDefinition(used);
	if (definition.kind == used.kind)
		used = definition;
	/* Unlike the cursor's hash, the address of its declaration cannot collide. */
	if (MAP_MARK(&uses->seen, used.data[0]))
		*APPEND(&uses->arena, uses->declarations, uses->count) = used;
	return CXChildVisit_Recurse;
}

/*
 * Adds what may make the device's compiler see a declaration otherwise than libclang does. A
 * statement with an error is missing from the tree, with whatever it does to a parameter.
 */
static void describe_reliability(struct survey *survey, CXCursor declaration, json_t *description)
{
	struct uses uses = {0};
	struct dependence dependence = {0};
	bool is_clean = true;

	*APPEND(&uses.arena, uses.declarations, uses.count) = declaration;
	for (size_t i = 0; i < uses.count; i++) {
		CXCursor used = uses.declarations[i];
		CXSourceRange extent = clang.getCursorExtent(used);
		struct place start = place_of(clang.getRangeStart(extent));
		struct place end = place_of(clang.getRangeEnd(extent));

		if (used.kind == CXCursor_FunctionDecl && !clang.isCursorDefinition(used)) {
			is_clean &=
				!survey->request || !MAP_FIND(&survey->prototypes, used.data[0]);
			continue;
		}
		for (size_t j = 0;
		     used.kind == CXCursor_FunctionDecl && j < survey->complaint_count; j++)
			is_clean &= !is_between(survey->complaints[j].place, start, end);
		if (start.file && survey->request)
			conditions_apply(
				survey->request->conditions,
				start.file == survey->main_file
					? NULL
					: libclang_text(clang.getFileName(start.file), &uses.arena),
				start.line, end.file == start.file ? end.line : UINT_MAX,
				&dependence);
		clang.visitChildren(used, add_use, &uses);
	}
	json_object_update_new(description,
			       json_pack("{sb si ss*}", "clean", is_clean, "uncertainty",
					 dependence.uncertainty, "macro", dependence.macro));
	map_free(&uses.seen);
	arena_free(&uses.arena);
}

/* "const __global real4 *restrict" becomes "real4*", as drivers spell it. */
static const char *written_name(CXType type, struct arena *arena)
{
	static const char qualifiers[] = "const volatile restrict __restrict __global __constant "
					 "__local __private __read_only __write_only __read_write";
	const char *at = libclang_text(clang.getTypeSpelling(type), arena), *name = "";

	while (*at) {
		size_t length = MAX(strcspn(at, " *"), 1);
		const char *word = must(arena_copy(arena, at, length));

		if (*at != ' ' && !has_word(qualifiers, word))
			name = must(arena_printf(arena, "%s%s%s", name,
						 *name && isalpha((unsigned char)*at) ? " " : "",
						 word));
		at += length;
	}
	return name;
}

static enum address_space space_of(CXType pointee)
{
	unsigned space = clang.getAddressSpace(pointee);

	return space == CLANG_GLOBAL	 ? SPACE_GLOBAL
	       : space == CLANG_LOCAL	 ? SPACE_LOCAL
	       : space == CLANG_CONSTANT ? SPACE_CONSTANT
					 : SPACE_UNKNOWN;
}

static json_t *describe_parameter(struct survey *survey, CXCursor function, CXCursor parameter)
{
	SCOPED_ARENA(arena);
	CXType type = canonical_type_of(parameter);
	/* A parameter that is written as an array is a pointer to its items. */
	CXType target = type.kind == CXType_Pointer ? clang.getPointeeType(type)
			: type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray
				? clang.getElementType(type)
				: type;
	bool is_pointer = type.kind == CXType_Pointer || type.kind == CXType_ConstantArray ||
			  type.kind == CXType_IncompleteArray;
	/* The qualifiers of the items are kept with the array. */
	CXType qualified = type.kind == CXType_Pointer ? target : type;
	enum address_space space = is_pointer ? space_of(qualified) : SPACE_PRIVATE;
	json_t *description = json_pack(
		"{ss ss si sb sb so}", "name",
		libclang_text(clang.getCursorSpelling(parameter), &arena), "written",
		written_name(clang.getCursorType(parameter), &arena), "space", space, "pointer",
		is_pointer, "const",
		is_pointer && (space == SPACE_CONSTANT || clang.isConstQualifiedType(qualified)),
		"type", layout_describe(target));

	if (description && (space == SPACE_GLOBAL || space == SPACE_CONSTANT)) {
		casts_describe(function, parameter, &survey->provenance, description);
		describe_reliability(survey, parameter, description);
		json_object_set_new(description, "output",
				    json_boolean(is_only_stored_to(function, parameter)));
	}
	return description;
}

static bool is_kernel(const struct survey *survey, CXCursor cursor)
{
	SCOPED_ARENA(arena);

	if (!survey->request || cursor.kind != CXCursor_FunctionDecl ||
	    !clang.isCursorDefinition(cursor))
		return false;

	const char *name = libclang_text(clang.getCursorSpelling(cursor), &arena);
	return map_find(survey->request->kernels, name, strlen(name));
}

static int collect_kernel(CXCursor cursor, CXCursor parent, void *context)
{
	struct survey *survey = context;

	(void)parent;
	if (is_kernel(survey, cursor))
		*APPEND(&survey->arena, survey->kernels, survey->kernel_count) = cursor;
	return CXChildVisit_Continue;
}

static void add_function(struct survey *survey, CXCursor function, struct place start,
			 struct place end)
{
	if (!clang.isCursorDefinition(function) || clang.isInvalidDeclaration(function) ||
	    clang.getCanonicalType(clang.getCursorResultType(function)).kind != CXType_Void)
		return;

	json_t *parameters = must(json_array());
	for (int i = 0; i < clang.Cursor_getNumArguments(function); i++) {
		CXCursor parameter = clang.Cursor_getArgument(function, (unsigned)i);

		if (clang.isInvalidDeclaration(parameter)) {
			json_decref(parameters);
			return;
		}
		if (is_kernel(survey, function))
			json_array_append_new(parameters,
					      describe_parameter(survey, function, parameter));
	}

	bool in_main = start.file == survey->main_file && end.file == start.file;
	json_t *description =
		json_pack("{sb si si so}", "clean", true, "first_line", in_main ? start.line : 0,
			  "last_line", in_main ? end.line : 0, "parameters", parameters);
	/* Without errors, only a kernel has anything to tell. */
	if (survey->complaint_count || is_kernel(survey, function))
		describe_reliability(survey, function, description);
	json_object_set_new(survey->functions,
			    libclang_text(clang.getCursorSpelling(function), &survey->arena),
			    description);
}

static void note_variable(struct survey *survey, CXCursor variable)
{
	CXType type = canonical_type_of(variable);

	if (type.kind == CXType_OCLSampler || clang.isConstQualifiedType(type) ||
	    clang.getAddressSpace(type) == CLANG_CONSTANT)
		return;
	*(clang.isInvalidDeclaration(variable) ? &survey->doubtful_variable : &survey->variable) =
		libclang_text(clang.getCursorSpelling(variable), &survey->arena);
}

static int visit_inner(CXCursor cursor, CXCursor parent, void *survey)
{
	(void)parent;
	if (cursor.kind == CXCursor_VarDecl && clang.Cursor_getStorageClass(cursor) == CX_SC_Static)
		note_variable(survey, cursor);
	return CXChildVisit_Recurse;
}

static int visit_declaration(CXCursor cursor, CXCursor parent, void *context)
{
	struct survey *survey = context;
	CXSourceRange extent = clang.getCursorExtent(cursor);
	struct place start = place_of(clang.getRangeStart(extent));
	struct place end = place_of(clang.getRangeEnd(extent));

	(void)parent;
	/* An initializer with an unknown name in it is cut from its variable's extent. */
	if (start.file && survey->variable_end.file == start.file)
		confine_complaints(survey, survey->variable_end, start,
				   "use of undeclared identifier");
	survey->variable_end = cursor.kind == CXCursor_VarDecl ? end : (struct place){0};
	if (cursor.kind == CXCursor_VarDecl) {
		confine_complaints(survey, start, end, "");
		note_variable(survey, cursor);
	} else if (cursor.kind == CXCursor_FunctionDecl) {
		confine_complaints(survey, start, end, "");
		if (strcmp(libclang_text(clang.getCursorSpelling(cursor), &survey->arena),
			   "printf") != 0)
			MAP_MARK(&survey->prototypes, cursor.data[0]);
		add_function(survey, cursor, start, end);
		clang.visitChildren(cursor, visit_inner, survey);
	}
	return CXChildVisit_Continue;
}

static const char *first_problem(struct survey *survey)
{
	for (size_t i = 0; i < survey->complaint_count; i++) {
		const struct complaint *complaint = &survey->complaints[i];

		if (complaint->fatal || !complaint->confined)
			return must(arena_printf(&survey->arena, "libclang rejects line %u%s: %s",
						 complaint->place.line,
						 complaint->place.file == survey->main_file
							 ? ""
							 : " of an included file",
						 complaint->text));
	}
	return NULL;
}

json_t *outline_of(void *translation_unit, const char *main_file, const void *request)
{
	struct survey survey = {
		.main_file = clang.getFile(translation_unit, main_file),
		.request = request,
		.functions = must(json_object()),
	};

	collect_complaints(&survey, translation_unit);
	clang.visitChildren(clang.getTranslationUnitCursor(translation_unit), collect_kernel,
			    &survey);
	provenance_find(&survey.provenance, survey.kernels, survey.kernel_count);
	clang.visitChildren(clang.getTranslationUnitCursor(translation_unit), visit_declaration,
			    &survey);

	/* A driver may accept a variable that the language version forbids. */
	const char *problem = first_problem(&survey);
	const char *variable =
		survey.variable || problem ? survey.variable : survey.doubtful_variable;
	json_t *outline =
		json_pack("{ss* ss* sb so}", "problem", problem, "variable", variable, "integers",
			  survey.provenance.reads_integers, "functions", survey.functions);
	provenance_free(&survey.provenance);
	map_free(&survey.prototypes);
	arena_free(&survey.arena);
	return outline;
}
