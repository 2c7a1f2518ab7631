decider = tests/analysis/explain/decider

$(decider): $(decider).c tests/tools.a $(cldiverge_DEPENDENCIES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) $(TEST_WARNINGS) $(LDFLAGS) -o $@ $< tests/tools.a \
		$(cldiverge_LDADD) $(LIBS)

test-programs: $(decider)

CLEANFILES += $(decider)
