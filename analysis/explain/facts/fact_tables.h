/* Describes the members of every kind of fact, so that facts can be saved and read again. */
#pragma once

#include "analysis/explain/facts/questions.h"
#include "replay/sequence/field_tables.h"

/* The members that all facts have; and those that the facts of one question add. */
const struct field_table *fact_common_table(void);
const struct field_table *fact_details_table(enum question_kind kind);
