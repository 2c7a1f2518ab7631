/* OPENCL_LAYERS in the processes that `record` starts. */
#pragma once

/* ocl-icd cuts the variable after its first entry, so children would lose the user's own layers. */
void layer_list_restore(void);
