EXTRA_DIST += $(call in_tree,tests/export/*.py)
