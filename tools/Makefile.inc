bin_PROGRAMS += cldiverge
cldiverge_SOURCES = \
	tools/audit/audit.c \
	tools/audit/report_changes.c \
	tools/audit/report_json.c \
	tools/audit/report_text.c \
	tools/check.c \
	tools/combine.c \
	tools/devices.c \
	tools/diff/diff.c \
	tools/diff/report_json.c \
	tools/diff/report_step.c \
	tools/diff/report_text.c \
	tools/diff/wording.c \
	tools/explain/budget.c \
	tools/explain/explain.c \
	tools/explain/explanation_json.c \
	tools/explain/explanation_text.c \
	tools/explain/facts_json.c \
	tools/explain/operation_view.c \
	tools/explain/precision_view.c \
	tools/explain/two_runs_view.c \
	tools/explain/wording/binaries.c \
	tools/explain/wording/bounds.c \
	tools/explain/wording/buffers.c \
	tools/explain/wording/checked.c \
	tools/explain/wording/compilers.c \
	tools/explain/wording/flags.c \
	tools/explain/wording/groups.c \
	tools/explain/wording/host.c \
	tools/explain/wording/kernel.c \
	tools/explain/wording/layout.c \
	tools/explain/wording/macros.c \
	tools/explain/wording/non_finite.c \
	tools/explain/wording/oclgrind.c \
	tools/explain/wording/races.c \
	tools/explain/wording/rounding.c \
	tools/explain/wording/sides.c \
	tools/explain/wording/trace.c \
	tools/explain/wording/two_runs.c \
	tools/explain/wording/unexplained.c \
	tools/explain/wording/uninit.c \
	tools/explain/wording/wording.c \
	tools/export/export.c \
	tools/export/format_c.c \
	tools/export/format_capture.c \
	tools/export/format_npy.c \
	tools/export/report.c \
	tools/json.c \
	tools/main.c \
	tools/options/options.c \
	tools/options/side_options.c \
	tools/processes/process_loop.c \
	tools/processes/recording_names.c \
	tools/processes/report.c \
	tools/record/application.c \
	tools/record/background.c \
	tools/record/capture_files.c \
	tools/record/preload.c \
	tools/record/record.c \
	tools/record/report.c \
	tools/record/signal_relay.c \
	tools/replay/growth_json.c \
	tools/replay/presenter.c \
	tools/replay/replay.c \
	tools/replay/report_growth.c \
	tools/replay/report_json.c \
	tools/replay/report_next_step.c \
	tools/replay/report_overview.c \
	tools/replay/report_setting.c \
	tools/replay/report_text.c \
	tools/replay/request.c \
	tools/replay/sharding.c \
	tools/report/capture_info.c \
	tools/report/detail_sampler.c \
	tools/report/details.c \
	tools/report/embedded_json.c \
	tools/report/from_diff.c \
	tools/report/from_explain.c \
	tools/report/from_replay.c \
	tools/report/heatmap_json.c \
	tools/report/launch_rows.c \
	tools/report/listings.c \
	tools/report/page.c \
	tools/report/page_data.c \
	tools/report/report.c \
	tools/show/launch_counts.c \
	tools/show/launch_json.c \
	tools/show/launch_text.c \
	tools/show/launch_view.c \
	tools/show/run_json.c \
	tools/show/run_text.c \
	tools/show/show.c \
	tools/show/values.c \
	tools/subcommand.c \
	tools/terminal.c \
	tools/view/difference_json.c \
	tools/view/difference_text.c \
	tools/view/failed_calls.c \
	tools/view/field.c \
	tools/view/host_place.c \
	tools/view/junit.c \
	tools/view/order_json.c \
	tools/view/order_text.c \
	tools/view/record_json.c \
	tools/view/report_fields.c \
	tools/view/severity_text.c \
	tools/view/target_json.c \
	tools/view/value.c \
	tools/view/verdicts.c
cldiverge_LDADD = libengine.a libdriver.a $(STORE) $(JANSSON_LIBS) $(MPFR_LIBS) \
	$(LIBDW_LIBS) $(SQLITE_LIBS) $(ZSTD_LIBS)

# The way from the command to the shim, so that an installed tree can be moved.
AM_CPPFLAGS += -DINSTALLED_BINDIR='"$(bindir)"' -DINSTALLED_LIBDIR='"$(libdir)"'

nodist_cldiverge_SOURCES = tools/report/template.c

# The scripts become one, in this order.
report_scripts = dom format data canvas verdict findings gaps timeline kernels heatmap launch \
	source audit logs main
report_parts = $(addprefix $(srcdir)/tools/report/page/,page.html page.css $(report_scripts:=.js))

tools/report/template.c: $(srcdir)/tools/report/embed.sh $(report_parts)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SHELL) $(srcdir)/tools/report/embed.sh $(report_parts) >$@.new && mv $@.new $@

CLEANFILES += tools/report/template.c
EXTRA_DIST += $(call in_tree,tools/report/embed.sh tools/report/page/*)
