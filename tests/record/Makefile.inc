EXTRA_DIST += $(call in_tree,tests/record/*.py tests/apps/*.c* tests/apps/*.py) tests/apps/packages
