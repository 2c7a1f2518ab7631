libreplay_a_SOURCES += \
	replay/diff/align.c replay/diff/align.h \
	replay/diff/candidates.c \
	replay/diff/changes.c replay/diff/changes.h \
	replay/diff/circumstances.c \
	replay/diff/diff.c replay/diff/diff.h \
	replay/diff/diff_private.h \
	replay/diff/discrepancy.c \
	replay/diff/garbage.c replay/diff/garbage.h \
	replay/diff/failed_calls.c replay/diff/failed_calls.h \
	replay/diff/history.c replay/diff/history.h \
	replay/diff/launch.c \
	replay/diff/likeness.c \
	replay/diff/load.c replay/diff/load.h \
	replay/diff/matcher.h \
	replay/diff/onset.c \
	replay/diff/outputs.c \
	replay/diff/pair.c \
	replay/diff/pairing.c replay/diff/pairing.h \
	replay/diff/panel.c replay/diff/panel.h \
	replay/diff/pointers.c \
	replay/diff/printed.c \
	replay/diff/program.c replay/diff/program.h \
	replay/diff/read.c \
	replay/diff/recall.c replay/diff/recall.h \
	replay/diff/tasks.c replay/diff/tasks.h \
	replay/diff/timeline.c replay/diff/timeline.h \
	replay/diff/trail.c \
	replay/diff/variables.c
