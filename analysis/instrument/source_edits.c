/*
 * Maps splices on the preprocessed text back to the application's own texts, so that the result can
 * be offered as a patch. Where a splice falls inside a macro's expansion, that use of the macro is
 * spelled out.
 */
#include <ctype.h>

#include "analysis/instrument/code_private.h"
#include "lib/util/util.h"

static bool is_in_name(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

/*
 * Maps an offset in a macro's expansion to an offset in its use. That works if the two end in the
 * same characters from there on, ignoring white space, as with the arguments of OP(x) where OP
 * stands for a function's name.
 */
static bool find_from_end(const struct preprocessed *preprocessed, const struct piece *piece,
			  size_t offset, size_t *source_offset)
{
	const char *expansion = preprocessed->text.data, *source = piece->source.text->bytes.data;
	size_t at = piece->source.end;
	size_t name_end =
		piece->source.begin +
		peek_nonblank((struct scanner){source + piece->source.begin, source + at, false})
			.length;

	for (size_t i = piece->end; i > offset; i--) {
		if (isspace((unsigned char)expansion[i - 1]))
			continue;
		while (at > name_end && isspace((unsigned char)source[at - 1]))
			at--;
		if (at <= name_end || source[--at] != expansion[i - 1])
			return false;
	}
	*source_offset = at;
	/* The offset must not split a name, as it could where a macro pastes tokens. */
	return at > name_end && !(is_in_name(source[at - 1]) && is_in_name(source[at]));
}

/* A splice that replaces whole uses of macros, among other text. */
static bool find_across_pieces(const struct preprocessed *preprocessed, const struct splice *splice,
			       struct span *source)
{
	const struct piece *first = preprocessed_piece_at(preprocessed, splice->begin);
	const struct piece *last = preprocessed_piece_at(preprocessed, splice->end - 1);

	if (first->source.text != last->source.text ||
	    (first->is_expanded && splice->begin != first->begin) ||
	    (last->is_expanded && splice->end < last->end))
		return false;
	source->begin += splice->begin - first->begin;
	source->end = splice->end >= last->end ? last->source.end
					       : last->source.begin + splice->end - last->begin;
	return source->begin <= source->end;
}

/*
 * Maps a splice to the source. False if it lies inside a macro's use, which must then be spelled
 * out.
 */
static bool find_source(const struct preprocessed *preprocessed, const struct splice *splice,
			struct span *source)
{
	const struct piece *piece = preprocessed_piece_at(preprocessed, splice->begin);
	const struct token_marker *marker = preprocessed_marker_from(preprocessed, splice->begin);
	size_t length = splice->end - splice->begin;
	bool is_renaming = length && !strpbrk(splice->text, "(){};");

	*source = piece->source;
	if (splice->end > piece->end)
		return find_across_pieces(preprocessed, splice, source);
	if (!piece->is_expanded)
		source->begin += splice->begin - piece->begin;
	else if (is_renaming && marker && marker->offset == splice->begin)
		*source = marker->source;
	else if (!length && splice->begin == piece->end)
		source->begin = source->end;
	else if (length || (splice->begin != piece->begin &&
			    !find_from_end(preprocessed, piece, splice->begin, &source->begin)))
		return false;
	source->end = source->begin + length;
	return true;
}

/* A macro's edited expansion, with the use's line breaks so that lines keep their numbers. */
static const char *spell_out(const struct code *code, struct splices *edits,
			     const struct piece *piece)
{
	const char *text = piece->source.text->bytes.data;
	const char *expansion =
		splices_apply(edits, code->preprocessed.text, piece->begin, piece->end).data;

	for (size_t i = piece->source.begin; i < piece->source.end; i++)
		if (text[i] == '\n')
			expansion = must(arena_printf(edits->arena, "%s\n", expansion));
	return expansion;
}

static size_t piece_index(const struct preprocessed *preprocessed, const struct splice *splice)
{
	return (size_t)(preprocessed_piece_at(preprocessed, splice->begin) - preprocessed->pieces);
}

static struct splices splices_for(const struct code *code, struct splices *edits,
				  const struct program_text *text, bool *expands_macro)
{
	const struct preprocessed *preprocessed = &code->preprocessed;
	bool *is_spelled_out =
		must(arena_alloc(edits->arena, preprocessed->piece_count, sizeof *is_spelled_out));
	struct splices splices = {edits->arena, NULL, 0};
	struct span source;

	for (size_t i = 0; i < edits->count; i++) {
		const struct splice *splice = &edits->items[i];

		if (!find_source(preprocessed, splice, &source))
			is_spelled_out[piece_index(preprocessed, splice)] = true;
	}
	for (size_t i = 0; i < edits->count; i++) {
		const struct splice *splice = &edits->items[i];

		if (!is_spelled_out[piece_index(preprocessed, splice)] &&
		    find_source(preprocessed, splice, &source) && source.text == text)
			splice_replace(&splices, source.begin, source.end, splice->text);
	}
	for (size_t i = 0; i < preprocessed->piece_count; i++) {
		const struct piece *piece = &preprocessed->pieces[i];

		if (!is_spelled_out[i] || piece->source.text != text)
			continue;
		splice_replace(&splices, piece->source.begin, piece->source.end,
			       spell_out(code, edits, piece));
		*expands_macro = true;
	}
	return splices;
}

struct program_texts code_apply_splices(const struct code *code, struct splices *edits,
					struct arena *arena)
{
	struct program_texts changed = {
		must(arena_alloc(arena, code->texts.count, sizeof(struct program_text))), 0};

	for (size_t i = 0; i < code->texts.count; i++) {
		struct program_text text = code->texts.items[i];
		struct splices splices =
			splices_for(code, edits, &code->texts.items[i], &text.expands_macro);

		if (!splices.count)
			continue;
		text.bytes = splices_apply(&splices, text.bytes, 0, text.bytes.size);
		changed.items[changed.count++] = text;
	}
	return changed;
}
