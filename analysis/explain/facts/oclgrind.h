#pragma once

#include "analysis/explain/facts/remedy.h"

#define OCLGRIND_QUESTIONS(X)
#define OCLGRIND_STRUCTS(X)
