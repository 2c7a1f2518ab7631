noinst_LIBRARIES += libreplay.a
libreplay_a_SOURCES += \
	replay/buffer.h \
	replay/agenda.c replay/agenda.h \
	replay/ahead.c replay/ahead.h \
	replay/attempt.c replay/attempt.h \
	replay/facts.c replay/facts.h \
	replay/foreign.c replay/foreign.h \
	replay/gravity.h \
	replay/hash.h \
	replay/hashing.c replay/hashing.h \
	replay/magnitude.c replay/magnitude.h \
	replay/noise.c replay/noise.h \
	replay/notes.c replay/notes.h \
	replay/output.c replay/output.h \
	replay/plan.c replay/plan.h \
	replay/replayer.c replay/replayer.h \
	replay/replayer_private.h \
	replay/scratch.c replay/scratch.h \
	replay/sequence.c \
	replay/side.c replay/side.h \
	replay/slots.c replay/slots.h \
	replay/split.c replay/split.h \
	replay/spread.c replay/spread.h \
	replay/summary.c replay/summary.h \
	replay/survey.c replay/survey.h \
	replay/trial.c \
	replay/chain/course.c replay/chain/course.h \
	replay/chain/growth.c replay/chain/growth.h \
	replay/chain/light.c replay/chain/light.h \
	replay/chain/pool.c replay/chain/pool.h \
	replay/chain/restore.c replay/chain/restore.h \
	replay/chain/shadow.c replay/chain/shadow.h \
	replay/chain/version.c replay/chain/version.h \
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
	replay/worker/executor_resident.c replay/worker/executor_resident.h \
	replay/worker/job.c replay/worker/job.h \
	replay/worker/relocate.c replay/worker/relocate.h \
	replay/worker/stage.c replay/worker/stage.h \
	replay/worker/wire.c replay/worker/wire.h \
	replay/worker/worker.c replay/worker/worker.h
