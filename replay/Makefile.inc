libengine_a_SOURCES += \
	replay/export/answer.c \
	replay/export/folder.c \
	replay/export/npy.c \
	replay/export/picker.c \
	replay/export/reproducer/code.c \
	replay/export/reproducer/launch.c \
	replay/export/reproducer/layout.c \
	replay/export/reproducer/memory.c \
	replay/export/reproducer/program.c \
	replay/export/reproducer/readme.c \
	replay/export/scene.c \
	replay/export/subset.c \
	replay/runner/attempt.c \
	replay/runner/build/builder.c \
	replay/runner/build/caveats.c \
	replay/runner/build/edits.c \
	replay/runner/build/globals.c \
	replay/runner/build/headers.c \
	replay/runner/build/recipe.c \
	replay/runner/build/remarks.c \
	replay/runner/build/untested.c \
	replay/runner/context.c \
	replay/runner/device/catalog.c \
	replay/runner/device/choose.c \
	replay/runner/device/errand.c \
	replay/runner/device/icd.c \
	replay/runner/device/runtime.c \
	replay/runner/lab/lab.c \
	replay/runner/lab/lab_layout.c \
	replay/runner/lab/lab_program.c \
	replay/runner/lab/lab_station.c \
	replay/runner/plan/foreign.c \
	replay/runner/plan/plan.c \
	replay/runner/plan/slots.c \
	replay/runner/side.c \
	replay/runner/survey.c \
	replay/runner/trial.c \
	replay/runner/worker/executor.c \
	replay/runner/worker/executor_launch.c \
	replay/runner/worker/executor_memory.c \
	replay/runner/worker/executor_program.c \
	replay/runner/worker/executor_resident.c \
	replay/runner/worker/job.c \
	replay/runner/worker/stage.c \
	replay/runner/worker/worker.c \
	replay/sequence/agenda.c \
	replay/sequence/ahead.c \
	replay/sequence/chain/course.c \
	replay/sequence/chain/growth.c \
	replay/sequence/chain/light.c \
	replay/sequence/chain/pool.c \
	replay/sequence/chain/restore.c \
	replay/sequence/chain/shadow.c \
	replay/sequence/chain/version.c \
	replay/sequence/injection.c \
	replay/sequence/printed.c \
	replay/sequence/replayer.c \
	replay/sequence/result/facts.c \
	replay/sequence/result/noise.c \
	replay/sequence/result/output.c \
	replay/sequence/result/summary.c \
	replay/sequence/sequence.c \
	replay/sequence/split.c \
	replay/sequence/unmatched.c

# The files that every reproducer gets are compiled in as bytes, each named after its file.
export_kit = $(call in_tree,replay/export/kit/*.[ch] replay/export/kit/*.mk)

replay/export/kit.o: $(export_kit) config.h
	@$(MKDIR_P) $(@D)
	$(AM_V_CC){ echo '#include "lib/store/records.h"'; for file in $(export_kit); do \
		name=kit_$$(basename $$file | tr . _); \
		echo "static const unsigned char $${name}_data[] = {"; \
		od -An -v -tu1 $(srcdir)/$$file | sed 's/[0-9][0-9]*/&,/g'; \
		echo "}; const struct bytes $$name = {$${name}_data, sizeof $${name}_data};"; \
	done; } | $(COMPILE) -x c -c -o $@ -

libengine_a_LIBADD = replay/export/kit.o
CLEANFILES += replay/export/kit.o
EXTRA_DIST += $(export_kit)
