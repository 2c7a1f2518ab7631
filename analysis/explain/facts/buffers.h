#pragma once

#include "analysis/explain/facts/remedy.h"

#define BUFFERS_QUESTIONS(X)
#define BUFFERS_STRUCTS(X)
