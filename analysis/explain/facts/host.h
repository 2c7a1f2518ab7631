#pragma once

#include "analysis/explain/facts/remedy.h"

#define HOST_QUESTIONS(X)
#define HOST_STRUCTS(X)
