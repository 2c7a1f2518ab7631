examples = $(basename $(call in_tree,docs/examples/*.c))

.PHONY: examples
examples: $(examples)

$(examples): %: %.c docs/examples/example.h
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(CC) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< -lOpenCL -lm

CLEANFILES += $(examples)
EXTRA_DIST += $(call in_tree,README.md docs/*.md docs/examples/*.[ch]) docs/examples/debugger
