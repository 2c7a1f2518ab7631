#pragma once

#include "analysis/explain/facts/remedy.h"

#define FLAGS_QUESTIONS(X)
#define FLAGS_STRUCTS(X)
