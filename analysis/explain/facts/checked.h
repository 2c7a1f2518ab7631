#pragma once

#include "analysis/explain/facts/remedy.h"

#define CHECKED_QUESTIONS(X)
#define CHECKED_STRUCTS(X)
