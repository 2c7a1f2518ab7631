/*
 * The half of kernel_tree.h that runs in libclang's process. It writes a JSON object:
 *
 *   functions  an array of nodes, the kernel first; empty if the source has an error
 *   variables  the number of private variables and parameters
 *   globals    as in struct kernel_tree
 *
 * A node is an array of the members of struct tree_node: kind, type, size, item_size, word, number
 * and children.
 */
#pragma once

#include "lib/clc/parse.h"

/* A parse_exporter. `kernel` is the kernel's name. */
json_t *kernel_tree_export(CXTranslationUnit tu, const char *main_file, const void *kernel);
