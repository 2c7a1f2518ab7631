# Tests are found by name, so adding one edits no list. See docs/testing.md.

unit_tests = $(basename $(call in_tree,tests/*/test_*.c tests/*/*/test_*.c))
unit_support = $(patsubst %.c,%.o,$(call in_tree,tests/support/*.c))
test_libraries = $(patsubst %.c,%.so,$(call in_tree,tests/programs/lib*.c))
test_programs = $(filter-out tests/programs/lib%,$(basename $(call in_tree,tests/programs/*.c)))
program_support = $(patsubst %.c,%.o,$(call in_tree,tests/programs/support/*.c))
test_objects = $(addsuffix .o,$(unit_tests) $(test_programs)) $(test_libraries:.so=.o) \
	$(unit_support) $(program_support)

# The libraries of a program: those of its /* link: ... */ line, else the OpenCL loader.
libraries_of = $$(sed -n 's|^/\* link:\(.*\)\*/$$|\1|p' $(srcdir)/$(1).c | grep . || echo -lOpenCL)
TEST_WARNINGS = -Wno-conversion -Wno-unused-parameter -Wno-missing-field-initializers
TEST_LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

$(test_objects): %.o: %.c config.h
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) $(CMOCKA_CFLAGS) $(TEST_WARNINGS) \
		-fvisibility=default -MD -MP -MF $*.d -c -o $@ $<

# Archives, so that a test takes only what it uses.
tests/programs/support.a: $(program_support)
tests/support.a: $(unit_support)
tests/tools.a: $(filter-out tools/main.o,$(cldiverge_OBJECTS))
tests/programs/support.a tests/support.a tests/tools.a:
	@$(MKDIR_P) $(@D)
	$(AM_V_AR)rm -f $@ && $(AR) crs $@ $^

$(unit_tests): %: %.o tests/support.a tests/tools.a $(cldiverge_DEPENDENCIES)
	$(AM_V_CCLD)$(TEST_LINK) -o $@ $< tests/support.a tests/tools.a \
		$(cldiverge_LDADD) $(CMOCKA_LIBS) $(LIBS)

$(test_programs): %: %.o tests/programs/support.a
	$(AM_V_CCLD)$(TEST_LINK) -o $@ $^ $(call libraries_of,$*) $(LIBS)

$(test_libraries): %.so: %.o tests/programs/support.a
	$(AM_V_CCLD)$(TEST_LINK) -shared -o $@ $^ $(call libraries_of,$*) $(LIBS)

-include $(test_objects:.o=.d)

.PHONY: test-programs install-test-programs
test-programs: $(unit_tests) $(test_programs) $(test_libraries) $(examples)

# For a machine without a compiler: the tests then run against the prefix.
install-test-programs: $(test_programs) $(test_libraries) $(examples)
	for file in $^; do install -D $$file '$(DESTDIR)$(prefix)'/$$file || exit; done

.PHONY: print-cppflags
print-cppflags:
	@echo -std=c11 -I$(abs_builddir) -I$(abs_srcdir) $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS)

check-local: test-programs
	@test '$(PYTHON)' != : || { echo 'configure found no Python with pytest and numpy'; exit 1; }
	CLDIVERGE_TEST_DIR='$(abs_builddir)' $(PYTHON) -B -m pytest $(srcdir)/tests \
		$$($(PYTHON) -c 'import xdist' 2>/dev/null && echo -n2 --dist=loadfile) $(PYTEST_FLAGS)

.PHONY: check-guards check-long check-piglit update-facts update-manual
check-long:
	$(MAKE) check PYTEST_FLAGS='-m long $(PYTEST_FLAGS)'

update-manual:
	CLDIVERGE_TEST_UPDATE=1 $(MAKE) check \
		PYTEST_FLAGS='-m "long or not long" -k test_stories $(PYTEST_FLAGS)'

update-facts:
	CLDIVERGE_TEST_UPDATE=1 $(MAKE) check-long PYTEST_FLAGS='-k test_facts_are_current'

check-piglit: all
	$(PYTHON) -B $(srcdir)/tests/surveys/piglit.py ./cldiverge

check-guards:
	$(PYTHON) -B $(srcdir)/tests/surveys/guards.py $(GUARDS)

.PHONY: benchmark
TIMES = 1
benchmark: all tests/programs/workloads
	$(PYTHON) -B $(srcdir)/tests/benchmarks/cost.py ./cldiverge tests/programs/workloads \
		--times $(TIMES) $(if $(PEER),--peer '$(PEER)') $(BENCHMARK_FLAGS)

FUZZ_CC = clang
FUZZ_SECONDS = 1200
fuzz_sources = $(call in_tree,tests/fuzz/*.c) $(libstore_a_SOURCES) $(libbase_a_SOURCES)

tests/fuzz/reader: $(fuzz_sources) config.h
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(FUZZ_CC) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -std=c11 -g -O1 \
		-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all -o $@ $(filter %.c,$^) \
		$(addprefix $(srcdir)/,$(libdigest_avx2_a_SOURCES)) $(SQLITE_LIBS) $(ZSTD_LIBS) $(LIBS)

# The corpus and any finding stay in tests/fuzz of the build folder.
.PHONY: fuzz
fuzz: tests/fuzz/reader
	$(MKDIR_P) tests/fuzz/corpus
	cd tests/fuzz && ./reader -max_total_time=$(FUZZ_SECONDS) -max_len=65536 -timeout=10 \
		-malloc_limit_mb=256 -print_final_stats=1 $(FUZZ_FLAGS) corpus \
		'$(abs_srcdir)/tests/fixtures'

CLEANFILES += tests/fuzz/reader
CLEANFILES += $(unit_tests) $(test_programs) $(test_libraries) $(test_objects) \
	$(test_objects:.o=.d) tests/programs/support.a tests/support.a tests/tools.a
EXTRA_DIST += $(call in_tree,tests/*.ini tests/*.supp tests/fixtures \
	$(foreach suffix,py c cl cpp h,tests/*.$(suffix) tests/*/*.$(suffix) tests/*/*/*.$(suffix)) \
	tests/apps/packages tests/analysis/explain/cases/* tests/analysis/explain/facts/* \
	tests/analysis/explain/reports/*.py tests/analysis/explain/reports/*/*)
