#pragma once

#include "tools/record/capture_files.h"

/*
 * Adds to each capture the flags that its devices' drivers apply without reporting them. Only now
 * are the drivers sure to be set up as the application found them. Changes the environment.
 */
void probes_add(struct capture_files captures);
