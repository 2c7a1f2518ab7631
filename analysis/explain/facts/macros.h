#pragma once

#include "analysis/explain/facts/remedy.h"

#define MACROS_QUESTIONS(X)
#define MACROS_STRUCTS(X)
