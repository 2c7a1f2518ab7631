#pragma once

#include "analysis/explain/facts/remedy.h"

#define COMPILERS_QUESTIONS(X)
#define COMPILERS_STRUCTS(X)
