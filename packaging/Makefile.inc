manual_sources = packaging/manual.sh packaging/help.awk packaging/man.awk packaging/markdown.awk
MANUAL = $(SHELL) $(srcdir)/packaging/manual.sh ./cldiverge
completiondir = $(datadir)/bash-completion/completions
manual_pages = $(filter-out %.inc,$(call in_tree,docs/*.*))
manual_examples = $(call in_tree,docs/examples/*.*) docs/examples/debugger

# Stands for all pages, whose names only the command knows.
man/cldiverge.1: cldiverge$(EXEEXT) $(manual_sources)
	$(AM_V_GEN)rm -rf man && $(MANUAL) man man

all-local: man/cldiverge.1

.PHONY: reference check-install
reference: cldiverge$(EXEEXT)
	$(AM_V_GEN)$(MANUAL) markdown >commands.tmp && mv commands.tmp $(srcdir)/docs/commands.md

check-install:
	$(srcdir)/packaging/check-install $(WAYS)

# The manual keeps its layout, so that the links between its pages hold.
install-data-local: man/cldiverge.1
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1' '$(DESTDIR)$(completiondir)' \
		'$(DESTDIR)$(docdir)/docs/examples'
	$(INSTALL_DATA) man/*.1 '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) $(srcdir)/packaging/cldiverge.bash '$(DESTDIR)$(completiondir)/cldiverge'
	for file in README.md $(manual_pages) $(manual_examples); do \
		if test -x $(srcdir)/$$file; then mode=755; else mode=644; fi; \
		$(INSTALL) -m $$mode $(srcdir)/$$file '$(DESTDIR)$(docdir)'/$$file || exit; \
	done

uninstall-local:
	rm -f '$(DESTDIR)$(mandir)'/man1/cldiverge.1 '$(DESTDIR)$(mandir)'/man1/cldiverge-*.1 \
		'$(DESTDIR)$(completiondir)/cldiverge'
	for file in README.md $(manual_pages) $(manual_examples); do \
		rm -f '$(DESTDIR)$(docdir)'/$$file; \
	done

clean-local:
	rm -rf man

EXTRA_DIST += $(manual_sources) packaging/cldiverge.bash packaging/check-install \
	$(addprefix debian/,changelog control copyright rules source/format) \
	$(call in_tree,tests/packaging/*.py)
