/* As much of a launch's result as a report shows, but for its devices. */
#pragma once

#include "replay/sequence/replayer.h"
#include "replay/sequence/shard/codec.h"

/* A result that is read back has its kernel's name in `*kernel`, and no `kernel` of its own. */
void code_result(struct codec *codec, struct launch_result *result, const char **kernel);
