#pragma once

#include "analysis/explain/facts/remedy.h"

#define ROUNDING_QUESTIONS(X)
#define ROUNDING_STRUCTS(X)
