# docs/examples/Makefile builds the same for a reader, without the rest of the tree.
example_programs = $(filter-out docs/examples/lib%,$(basename $(call in_tree,docs/examples/*.c)))
examples = $(example_programs) docs/examples/libdebugger.so
EXAMPLE_LINK = $(CC) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS)

.PHONY: examples
examples: $(examples)

# Through Makefile, what a reader built in the source tree counts as out of date here.
$(example_programs): %: %.c docs/examples/example.h Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(EXAMPLE_LINK) -o $@ $< -lOpenCL

docs/examples/libdebugger.so: docs/examples/libdebugger.c Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(EXAMPLE_LINK) -D_GNU_SOURCE -fvisibility=default -shared -o $@ $< -ldl

# Installed in this layout, so that the links between the pages hold.
manual = README.md CONTRIBUTING.md NEWS LICENSE docs/examples/Makefile docs/examples/debugger \
	$(call in_tree,docs/*.md docs/stories/*.md docs/examples/*.[ch] docs/examples/*.cl)

CLEANFILES += $(examples)
EXTRA_DIST += $(manual)
