#pragma once

#include "analysis/explain/facts/remedy.h"

#define RACES_QUESTIONS(X)
#define RACES_STRUCTS(X)
