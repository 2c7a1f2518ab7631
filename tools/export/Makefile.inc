cldiverge_SOURCES += \
	tools/export/export.c tools/export/export.h \
	tools/export/format_capture.c \
	tools/export/format_npy.c \
	tools/export/report.c \
	tools/export/c/code.c tools/export/c/code.h \
	tools/export/c/draft.h \
	tools/export/c/format.c \
	tools/export/c/launch.c \
	tools/export/c/layout.c \
	tools/export/c/memory.c \
	tools/export/c/program.c \
	tools/export/c/readme.c

# The files that every reproducer gets are compiled in as bytes, each named after its file.
export_kit = $(call in_tree,tools/export/kit/*.[ch] tools/export/kit/*.mk)

tools/export/kit.o: $(export_kit) config.h
	@$(MKDIR_P) $(@D)
	$(AM_V_CC){ echo '#include "store/records.h"'; for file in $(export_kit); do \
		name=kit_$$(basename $$file | tr . _); \
		echo "static const unsigned char $${name}_data[] = {"; \
		od -An -v -tu1 $(srcdir)/$$file | sed 's/[0-9][0-9]*/&,/g'; \
		echo "}; const struct bytes $$name = {$${name}_data, sizeof $${name}_data};"; \
	done; } | $(COMPILE) -x c -c -o $@ -

cldiverge_LDADD += tools/export/kit.o
CLEANFILES += tools/export/kit.o
EXTRA_DIST += $(export_kit)
