/* A private temporary folder, which is removed however the process ends. */
#pragma once

#include "lib/base/error.h"

/* The first call creates the folder. Its path needs no quotes in build options. NULL on failure. */
const char *scratch_folder(struct error *err);
