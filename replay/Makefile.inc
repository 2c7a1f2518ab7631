libengine_a_SOURCES += \
	replay/export/expected_result.c \
	replay/export/folder.c \
	replay/export/launch_iter.c \
	replay/export/npy.c \
	replay/export/reproducer/escape.c \
	replay/export/reproducer/generator.c \
	replay/export/reproducer/launch.c \
	replay/export/reproducer/layout.c \
	replay/export/reproducer/memory.c \
	replay/export/reproducer/program.c \
	replay/export/reproducer/readme.c \
	replay/export/reproducer/spec.c \
	replay/export/subset.c \
	replay/runner/compile/build_notes.c \
	replay/runner/compile/builder.c \
	replay/runner/compile/edits.c \
	replay/runner/compile/globals.c \
	replay/runner/compile/headers.c \
	replay/runner/compile/recipe.c \
	replay/runner/compile/untested.c \
	replay/runner/context_properties.c \
	replay/runner/device/catalog.c \
	replay/runner/device/catalog_choose.c \
	replay/runner/device/icd.c \
	replay/runner/device/loaded_driver.c \
	replay/runner/execute.c \
	replay/runner/kernel_probe.c \
	replay/runner/macro_probe.c \
	replay/runner/plan/foreign_pointers.c \
	replay/runner/plan/input_cache.c \
	replay/runner/plan/plan.c \
	replay/runner/policy.c \
	replay/runner/runner.c \
	replay/runner/side.c \
	replay/runner/survey.c \
	replay/runner/vary_memory.c \
	replay/runner/vary_program.c \
	replay/runner/worker/executor.c \
	replay/runner/worker/executor_launch.c \
	replay/runner/worker/executor_memory.c \
	replay/runner/worker/executor_program.c \
	replay/runner/worker/executor_resident.c \
	replay/runner/worker/job.c \
	replay/runner/worker/rgba_image.c \
	replay/runner/worker/staging.c \
	replay/runner/worker/worker.c \
	replay/runner/worker_pool.c \
	replay/sequence/chain/chunk_list.c \
	replay/sequence/chain/chunk_pool.c \
	replay/sequence/chain/launch_restorer.c \
	replay/sequence/chain/memory_tracker.c \
	replay/sequence/chain/regenerator.c \
	replay/sequence/chain/tracked_memory.c \
	replay/sequence/field_tables.c \
	replay/sequence/injection.c \
	replay/sequence/launch_replay.c \
	replay/sequence/launch_verdict.c \
	replay/sequence/lookahead.c \
	replay/sequence/option_check.c \
	replay/sequence/pipeline.c \
	replay/sequence/printf_replay.c \
	replay/sequence/replayer.c \
	replay/sequence/replayer_next.c \
	replay/sequence/result/growth.c \
	replay/sequence/result/noise.c \
	replay/sequence/result/output_capture.c \
	replay/sequence/result/output_file.c \
	replay/sequence/result/replay_info.c \
	replay/sequence/shard/codec.c \
	replay/sequence/shard/shard_check.c \
	replay/sequence/shard/shard_file.c \
	replay/sequence/shard/shard_merger.c \
	replay/sequence/split.c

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
