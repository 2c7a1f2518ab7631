#include "shim/capture/note.h"

#include <stdlib.h>

#include "shim/capture/session.h"

static _Atomic uint64_t last_ids[RECORD_KINDS];

uint64_t note_next_id(enum record_kind kind)
{
	return ++last_ids[kind];
}

uint64_t note_last_id(enum record_kind kind)
{
	return last_ids[kind];
}

struct note *note_new(enum record_kind kind, const void *record)
{
	struct note *note = checked(calloc(1, sizeof *note));

	if (!note)
		return NULL;
	note->references = 1;
	note->kind = kind;
	note->record = checked(record_copy(kind, record, &note->arena));
	if (!note->record) {
		note_drop(note);
		return NULL;
	}
	if (!note_id(note))
		*(uint64_t *)note->record = note_next_id(kind);
	return note;
}

void note_needs(struct note *note, struct note *needed)
{
	if (!note || !needed)
		return;

	struct note **needs =
		checked(arena_grow(&note->arena, note->needs, note->need_count, sizeof needed));
	if (needs) {
		needs[note->need_count++] = note_hold(needed);
		note->needs = needs;
	}
}

struct note *note_hold(struct note *note)
{
	if (note)
		note->references++;
	return note;
}

void note_drop(struct note *note)
{
	if (!note || --note->references)
		return;
	for (size_t i = 0; i < note->need_count; i++)
		note_drop(note->needs[i]);
	arena_free(&note->arena);
	free(note);
}

uint64_t note_id(const struct note *note)
{
	return note ? *(const uint64_t *)note->record : 0;
}
