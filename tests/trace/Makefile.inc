tracer = tests/trace/tracer

$(tracer): $(tracer).c tests/unit/tools.a $(cldiverge_DEPENDENCIES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) $(TEST_WARNINGS) $(LDFLAGS) -o $@ $< tests/unit/tools.a \
		$(cldiverge_LDADD) $(LIBS)

test-programs: $(tracer)

CLEANFILES += $(tracer)
EXTRA_DIST += $(call in_tree,tests/trace/*.c)
