noinst_LIBRARIES += libreplay.a
libreplay_a_SOURCES += \
	replay/chain/course.c replay/chain/course.h \
	replay/chain/growth.c replay/chain/growth.h \
	replay/chain/light.c replay/chain/light.h \
	replay/chain/pool.c replay/chain/pool.h \
	replay/chain/restore.c replay/chain/restore.h \
	replay/chain/shadow.c replay/chain/shadow.h \
	replay/chain/version.c replay/chain/version.h \
	replay/common/buffer.h \
	replay/common/hash.h \
	replay/common/hashing.c replay/common/hashing.h \
	replay/common/destination.c replay/common/destination.h \
	replay/common/map.c replay/common/map.h \
	replay/common/notes.c replay/common/notes.h \
	replay/common/scratch.c replay/common/scratch.h \
	replay/common/text.c replay/common/text.h \
	replay/common/tokens.c replay/common/tokens.h \
	replay/device/catalog.c replay/device/catalog.h \
	replay/device/choose.c \
	replay/device/drivers.c replay/device/drivers.h \
	replay/device/errand.c replay/device/errand.h \
	replay/device/icd.c replay/device/icd.h \
	replay/device/runtime.c replay/device/runtime.h \
	replay/plan/foreign.c replay/plan/foreign.h \
	replay/plan/plan.c replay/plan/plan.h \
	replay/plan/slots.c replay/plan/slots.h \
	replay/program/builder.c replay/program/builder.h \
	replay/program/caveats.c replay/program/caveats.h \
	replay/program/edits.c replay/program/edits.h \
	replay/program/globals.c replay/program/globals.h \
	replay/program/headers.c replay/program/headers.h \
	replay/program/mirror.c replay/program/mirror.h \
	replay/program/recipe.c replay/program/recipe.h \
	replay/program/sources.c replay/program/sources.h \
	replay/program/untested.c replay/program/untested.h \
	replay/result/facts.c replay/result/facts.h \
	replay/result/noise.c replay/result/noise.h \
	replay/result/output.c replay/result/output.h \
	replay/result/summary.c replay/result/summary.h \
	replay/run/agenda.c replay/run/agenda.h \
	replay/run/ahead.c replay/run/ahead.h \
	replay/run/attempt.c replay/run/attempt.h \
	replay/run/printed.c replay/run/printed.h \
	replay/run/replayer.c replay/run/replayer.h \
	replay/run/replayer_private.h \
	replay/run/sequence.c \
	replay/run/trial.c \
	replay/setting/context.c replay/setting/context.h \
	replay/setting/injection.c replay/setting/injection.h \
	replay/setting/side.c replay/setting/side.h \
	replay/setting/split.c replay/setting/split.h \
	replay/setting/survey.c replay/setting/survey.h \
	replay/setting/unmatched.c replay/setting/unmatched.h \
	replay/worker/child.c replay/worker/child.h \
	replay/worker/executor.c replay/worker/executor.h \
	replay/worker/executor_launch.c \
	replay/worker/executor_memory.c replay/worker/executor_memory.h \
	replay/worker/executor_program.c \
	replay/worker/executor_resident.c replay/worker/executor_resident.h \
	replay/worker/free_memory.c replay/worker/free_memory.h \
	replay/worker/job.c replay/worker/job.h \
	replay/worker/relocate.c replay/worker/relocate.h \
	replay/worker/stage.c replay/worker/stage.h \
	replay/worker/wire.c replay/worker/wire.h \
	replay/worker/worker.c replay/worker/worker.h
