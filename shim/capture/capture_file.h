/* Chooses this process's file: run.db for the first to use OpenCL, then run.2.db and so on. */
#pragma once

#include "lib/base/shim_settings.h"
#include "lib/store/writer.h"

/* Creates the capture, and sets *path to its absolute name. Returns NULL on failure. */
struct writer *capture_file_create(const struct shim_settings *settings, const struct run *run,
				   const char **path, struct arena *arena, struct error *err);
/* Tells `record` that this process uses OpenCL and has no capture. */
void capture_file_report_lost(uint64_t recording);
