# make run [DEVICE=INDEX|NAME] [FLAGS='more build options']
# Each folder is a reproducer of its own.

all run clean:
	@failed=; for folder in $(LAUNCHES); do \
		echo "== $$folder"; \
		$(MAKE) -s -C $$folder $(filter-out all,$@) || failed="$$failed $$folder"; \
	done; \
	test -z "$$failed" || { echo "Failed:$$failed"; exit 1; }

.PHONY: all run clean

