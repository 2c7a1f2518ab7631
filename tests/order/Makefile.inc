EXTRA_DIST += $(call in_tree,tests/order/*.py)
