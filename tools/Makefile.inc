bin_PROGRAMS += cldiverge
cldiverge_SOURCES = \
	tools/main.c \
	tools/check.c \
	tools/json.c tools/json.h \
	tools/subcommand.c tools/subcommand.h \
	tools/terminal.c tools/terminal.h
cldiverge_LDADD = libreplay.a libdriver.a $(STORE) $(JANSSON_LIBS) $(MPFR_LIBS) \
	$(SQLITE_LIBS) $(ZSTD_LIBS)
