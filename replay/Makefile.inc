noinst_LIBRARIES += libreplay.a
libreplay_a_SOURCES += \
	replay/buffer.h \
	replay/foreign.c replay/foreign.h \
	replay/gravity.h \
	replay/hash.h \
	replay/notes.c replay/notes.h \
	replay/output.c replay/output.h \
	replay/plan.c replay/plan.h \
	replay/replayer.c replay/replayer.h \
	replay/replayer_private.h \
	replay/scratch.c replay/scratch.h \
	replay/side.c replay/side.h \
	replay/summary.c replay/summary.h \
	replay/survey.c replay/survey.h \
	replay/trial.c \
	replay/device/catalog.c replay/device/catalog.h \
	replay/device/choose.c \
	replay/device/icd.c replay/device/icd.h \
	replay/device/runtime.c replay/device/runtime.h \
	replay/program/builder.c replay/program/builder.h \
	replay/program/caveats.c replay/program/caveats.h \
	replay/program/edits.c replay/program/edits.h \
	replay/program/globals.c replay/program/globals.h \
	replay/program/mirror.c replay/program/mirror.h \
	replay/program/recipe.c replay/program/recipe.h \
	replay/program/sources.c replay/program/sources.h \
	replay/worker/child.c replay/worker/child.h \
	replay/worker/executor.c replay/worker/executor.h \
	replay/worker/executor_launch.c \
	replay/worker/executor_memory.c replay/worker/executor_memory.h \
	replay/worker/executor_program.c \
	replay/worker/job.c replay/worker/job.h \
	replay/worker/relocate.c replay/worker/relocate.h \
	replay/worker/stage.c replay/worker/stage.h \
	replay/worker/wire.c replay/worker/wire.h \
	replay/worker/worker.c replay/worker/worker.h
