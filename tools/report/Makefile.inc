cldiverge_SOURCES += \
	tools/report/background.c tools/report/background.h \
	tools/report/choice.c tools/report/choice.h \
	tools/report/details.c tools/report/details.h \
	tools/report/dossier.c tools/report/dossier.h \
	tools/report/findings.c \
	tools/report/fit.c tools/report/fit.h \
	tools/report/from_diff.c \
	tools/report/from_replay.c \
	tools/report/listings.c tools/report/listings.h \
	tools/report/page.c tools/report/page.h \
	tools/report/picture_json.c tools/report/picture_json.h \
	tools/report/report.c tools/report/report.h \
	tools/report/series.c tools/report/series.h
nodist_cldiverge_SOURCES = tools/report/template.c

# The scripts become one, in this order.
report_scripts = dom format data canvas verdict findings gaps timeline kernels picture launch \
	source audit logs main
report_parts = $(addprefix $(srcdir)/tools/report/page/,page.html page.css $(report_scripts:=.js))

tools/report/template.c: $(srcdir)/tools/report/embed.sh $(report_parts)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SHELL) $(srcdir)/tools/report/embed.sh $(report_parts) >$@.new && mv $@.new $@

CLEANFILES += tools/report/template.c
EXTRA_DIST += $(call in_tree,tools/report/embed.sh tools/report/page/*)
