/*
 * PyOpenCL releases the interpreter's lock around many calls, and CPython's functions for frames
 * need that lock and allocate objects. But a thread's own frames cannot change while it is in an
 * OpenCL call. So they are read in place, as profilers do, by the layouts of the known versions.
 * The few functions that are called here only read. All are weak references, which the loader
 * leaves NULL in a process that does not start with Python in it.
 */
#include "shim/stacks/python_stack.h"

#define FROM_PYTHON __attribute__((weak, visibility("default"))) extern

FROM_PYTHON const unsigned long Py_Version;
FROM_PYTHON const char PyCode_Type[];
FROM_PYTHON int Py_IsInitialized(void);
FROM_PYTHON const char *PyGILState_GetThisThreadState(void);
FROM_PYTHON int PyCode_Addr2Line(const char *code, int offset);
FROM_PYTHON ptrdiff_t PyUnicode_GetLength(const char *text);
FROM_PYTHON uint32_t PyUnicode_ReadChar(const char *text, ptrdiff_t index);
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
FROM_PYTHON const char _PyEval_EvalFrameDefault[];
/*
 * These mark builds that have other layouts. The first is in free-threaded builds. Before 3.13, the
 * second is only in builds with Py_TRACE_REFS.
 */
FROM_PYTHON void _Py_DecRefShared(void *object);
FROM_PYTHON void _Py_ForgetReference(void *object);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Offsets that these versions share: in every object, in a frame and in a code object. */
#define OBJECT_TYPE 8
#define FRAME_INSTRUCTION 56
#define CODE_FILE 112
#define CODE_NAME 120

#define NO_MEMBER SIZE_MAX
/* From this value on, a frame's owner is the interpreter itself, and the frame has no code. */
#define FIRST_INTERNAL_OWNER 3
#define MAX_NAME_LENGTH 1024

/* Offsets of members in 64-bit builds, as Include/internal of each version gives them. */
static const struct layout {
	unsigned long version;
	/* PyThreadState.cframe, and current_frame in that or else in PyThreadState. */
	size_t c_frame, current_frame;
	/* In _PyInterpreterFrame. */
	size_t code, previous, owner;
	/* PyCodeObject.co_code_adaptive */
	size_t instructions;
} layouts[] = {
	{0x030b, 56, 8, 32, 48, 69, 184},
	{0x030c, 56, 0, 0, 8, 70, 192},
	{0x030d, NO_MEMBER, 72, 0, 8, 70, 200},
	{0x030e, NO_MEMBER, 72, 0, 8, 74, 208},
};

/* A program that links Python statically may export only some of its symbols. */
static bool has_python(void)
{
	const char *code_type = PyCode_Type;

	return &Py_Version && code_type && Py_IsInitialized && PyGILState_GetThisThreadState &&
	       PyCode_Addr2Line && PyUnicode_GetLength && PyUnicode_ReadChar;
}

static const struct layout *find_layout(void)
{
	const unsigned long final_release = 0xf0;

	if (sizeof(void *) != 8 || !has_python() || _Py_DecRefShared ||
	    (Py_Version >> 16 < 0x030d && _Py_ForgetReference) ||
	    (Py_Version & 0xff) != final_release)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		if (layouts[i].version == Py_Version >> 16)
			return &layouts[i];
	return NULL;
}

/* From 3.14 on, the lowest bit of a frame's reference to its code is a flag. */
static const char *pointer_at(const char *object, size_t offset)
{
	uintptr_t value = 0;

	if (object)
		memcpy(&value, object + offset, sizeof value);
	return (const char *)(value & ~(uintptr_t)1);
}

/* Once the interpreter is shutting down, it frees the states of threads that are still running. */
static const char *innermost_frame(const struct layout *layout)
{
	const char *state = layout && Py_IsInitialized() ? PyGILState_GetThisThreadState() : NULL;

	if (!state)
		return NULL;
	if (layout->c_frame != NO_MEMBER)
		state = pointer_at(state, layout->c_frame);
	return pointer_at(state, layout->current_frame);
}

static char *put_utf8(char *out, uint32_t character)
{
	static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
	static const uint32_t limits[] = {0x80, 0x800, 0x10000};
	unsigned more = 0;

	while (more < COUNT_OF(limits) && character >= limits[more])
		more++;
	*out++ = (char)(leads[more] | character >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
	return out;
}

/* CPython's own conversion would allocate an object. */
static const char *copy_string(const char *string, struct arena *arena)
{
	ptrdiff_t length = PyUnicode_GetLength(string);
	char *copy = length <= MAX_NAME_LENGTH ? arena_alloc(arena, (size_t)length + 1, 4) : NULL;
	char *out = copy;

	for (ptrdiff_t i = 0; copy && i < length; i++)
		out = put_utf8(out, PyUnicode_ReadChar(string, i));
	return copy;
}

const void *python_stack_interpreter(void)
{
	return innermost_frame(find_layout()) ? _PyEval_EvalFrameDefault : NULL;
}

void python_stack_append(struct frame_list *frames, struct arena *arena)
{
	const struct layout *layout = find_layout();
	size_t limit = frames->count + MAX_PYTHON_FRAMES;

	for (const char *frame = innermost_frame(layout); frame && frames->count < limit;
	     frame = pointer_at(frame, layout->previous)) {
		if (frame[layout->owner] >= FIRST_INTERNAL_OWNER)
			continue;

		const char *code = pointer_at(frame, layout->code);
		if (pointer_at(code, OBJECT_TYPE) != PyCode_Type)
			return;

		ptrdiff_t offset =
			pointer_at(frame, FRAME_INSTRUCTION) - (code + layout->instructions);
		int line = PyCode_Addr2Line(code, (int)offset);
		const char *file = copy_string(pointer_at(code, CODE_FILE), arena);
		if (file && line > 0)
			frames->items[frames->count++] = (struct frame){
				.function = copy_string(pointer_at(code, CODE_NAME), arena),
				.file = file,
				.line = (uint64_t)line};
	}
}
