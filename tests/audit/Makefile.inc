EXTRA_DIST += $(call in_tree,tests/audit/*.py)
