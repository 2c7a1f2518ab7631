#pragma once

#include "analysis/explain/facts/remedy.h"

#define UNINIT_QUESTIONS(X)
#define UNINIT_STRUCTS(X)
