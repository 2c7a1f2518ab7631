#pragma once

#include "analysis/explain/facts/remedy.h"

#define NON_FINITE_QUESTIONS(X)
#define NON_FINITE_STRUCTS(X)
