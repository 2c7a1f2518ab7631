EXTRA_DIST += $(call in_tree,tests/report/*.py)
