/* What tools and variables did to the recorded builds. */
#pragma once

#include "analysis/explain/inquiry.h"

/* Who added the flag to the launch's recorded build or took it out; or NULL. */
const char *tamperer_of(struct inquiry *inquiry, const struct flag *flag);
/* Says so, if anyone did. */
void testify_tampering(struct inquiry *inquiry, struct finding *finding, const struct flag *flag);
