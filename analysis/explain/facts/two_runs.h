#pragma once

#include "analysis/explain/facts/remedy.h"

#define TWO_RUNS_QUESTIONS(X)
#define TWO_RUNS_STRUCTS(X)
