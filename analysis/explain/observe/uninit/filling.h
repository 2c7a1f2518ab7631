/*
 * Executes a launch with several patterns in its uninitialised bytes. A byte that keeps the
 * patterns is still uninitialised. Any other byte that changes with the pattern is tainted.
 */
#pragma once

#include "analysis/explain/observe/uninit/taint.h"

enum pattern {
	PATTERN_ZERO,
	PATTERN_NAN,
	PATTERN_LARGE,
	/* In the patterns above, all words are equal, so a loop from one to the next never runs. */
	UNIFORM_PATTERNS,
	PATTERN_RISING = UNIFORM_PATTERNS,
	/* What the application happened to find there. */
	PATTERN_RECORDED,
	PATTERNS,
};

#define ALL_ACCESSES SIZE_MAX

struct filling {
	struct taint_tracker *tracker;
	struct launch_analysis analysis;
	const struct command *command;
	/* For each access: the states of its bytes before the launch; NULL if all are written. */
	uint8_t **states;
	/* With those: the bits of tainted bytes that are written. */
	uint8_t **written_bits;
	struct execution results[PATTERNS];
	uint64_t limit_ns;
	/* A zero for each access if the executions have guard zones; otherwise NULL. */
	const uint32_t *guard_patterns;
};

struct execution filling_run(struct filling *filling, enum pattern pattern, size_t only);
/* Only uniform patterns count, so that a copy of uninitialised bytes stays uninitialised. */
bool filling_is_kept(const struct filling *filling, size_t access, uint64_t at);
/* The bits that the launch has set, if it has left each other one alone; else 0. */
uint8_t filling_bits_set(const struct filling *filling, size_t access, uint64_t at);
/* For each byte of an access, whether it is padding; NULL if none is. */
const uint8_t *filling_find_padding(struct filling *filling, size_t access);
/* For each access and byte: whether it is a value that depends on the patterns. NULL for none. */
uint8_t **filling_find_dependents(struct filling *filling, uint64_t *total);
/*
 * Whether the marked bytes really depend on the patterns. If they also change between runs with one
 * pattern, as sums of atomics do, only those stay marked that a NaN has taken over.
 */
bool filling_discount_noise(struct filling *filling, uint8_t **marks);
/* The access whose pattern alone changes a marked byte, or makes the launch fail. */
size_t filling_find_culprit(struct filling *filling, uint8_t *const *marks);
/* Whether the launch leaves all of its memory as it was, as a search does that finds nothing. */
bool filling_changes_nothing(const struct filling *filling);
/*
 * For a read beyond the guard zones, Oclgrind returns what its own heap holds. That can be the
 * pattern of an earlier execution, so the result would seem to depend on the uninitialised bytes.
 * The test is made with zeros: a read that strays only with another pattern does depend on those
 * bytes.
 */
bool filling_reads_oclgrinds_heap(struct filling *filling);
