#pragma once

#include "analysis/explain/facts/remedy.h"

#define GROUPS_QUESTIONS(X)
#define GROUPS_STRUCTS(X)
