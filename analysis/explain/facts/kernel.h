#pragma once

#include "analysis/explain/facts/remedy.h"

#define KERNEL_QUESTIONS(X)
#define KERNEL_STRUCTS(X)
