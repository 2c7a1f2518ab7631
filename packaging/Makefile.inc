help_tools = packaging/manual.sh packaging/help.awk packaging/man.awk packaging/markdown.awk
FROM_HELP = $(SHELL) $(srcdir)/packaging/manual.sh ./cldiverge
completiondir = $(datadir)/bash-completion/completions

# Stands for all pages, whose names only the command knows.
man/cldiverge.1: cldiverge$(EXEEXT) $(help_tools)
	$(AM_V_GEN)rm -rf man && $(FROM_HELP) man man

all-local: man/cldiverge.1

.PHONY: reference check-install
reference: cldiverge$(EXEEXT)
	$(AM_V_GEN)$(FROM_HELP) markdown >commands.tmp && mv commands.tmp $(srcdir)/docs/commands.md

check-install:
	$(srcdir)/packaging/check-install $(WAYS)

install-data-local: man/cldiverge.1
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1' '$(DESTDIR)$(completiondir)' \
		'$(DESTDIR)$(docdir)/docs/examples' '$(DESTDIR)$(docdir)/docs/stories'
	$(INSTALL_DATA) man/*.1 '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) $(srcdir)/packaging/cldiverge.bash '$(DESTDIR)$(completiondir)/cldiverge'
	for file in $(manual); do \
		if test -x $(srcdir)/$$file; then mode=755; else mode=644; fi; \
		$(INSTALL) -m $$mode $(srcdir)/$$file '$(DESTDIR)$(docdir)'/$$file || exit; \
	done

uninstall-local:
	rm -f '$(DESTDIR)$(mandir)'/man1/cldiverge.1 '$(DESTDIR)$(mandir)'/man1/cldiverge-*.1 \
		'$(DESTDIR)$(completiondir)/cldiverge'
	for file in $(manual); do \
		rm -f '$(DESTDIR)$(docdir)'/$$file; \
	done

clean-local:
	rm -rf man

EXTRA_DIST += $(help_tools) packaging/cldiverge.bash packaging/check-install \
	$(addprefix debian/,changelog control copyright lintian-overrides rules source/format)
