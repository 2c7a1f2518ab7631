/* As much of a replay's setting as a report shows. */
#pragma once

#include "replay/sequence/shard/codec.h"
#include "tools/replay/report.h"

void code_request(struct codec *codec, struct replay_request *request);
void code_split(struct codec *codec, struct split *split);
void code_info(struct codec *codec, struct replay_info *info);
void code_device(struct codec *codec, struct device *device);
void code_target(struct codec *codec, struct target *target);
void code_digest(struct codec *codec, struct digest *digest);
