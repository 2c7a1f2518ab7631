#pragma once

#include "analysis/explain/facts/remedy.h"

#define BOUNDS_QUESTIONS(X)
#define BOUNDS_STRUCTS(X)
