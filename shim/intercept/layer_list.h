/* Maintains OPENCL_LAYERS in the processes that `record` starts. */
#pragma once

/*
 * Restores the variable, which ocl-icd cuts after its first entry. Child processes would otherwise
 * lose the user's own layers.
 */
void layer_list_restore(void);
