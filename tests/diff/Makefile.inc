EXTRA_DIST += $(call in_tree,tests/diff/*.py)
