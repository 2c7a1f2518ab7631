/* JSON values that are valid whatever they are made from, and one object streamed to stdout. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Broken UTF-8 becomes U+FFFD. NULL gives null. */
json_t *json_text(const char *text);
json_t *json_text_sized(const char *text, size_t size);
/* An array of such texts. */
json_t *json_texts(const char *const *texts, size_t count);
/* From 2^63 on, the number is rounded to a double. */
json_t *json_unsigned(uint64_t value);
/* A negative index, which stands for none, gives null. */
json_t *json_index(int64_t index);
/* JSON has neither, so an infinity becomes the largest double of its sign, and NaN null. */
json_t *json_double(double value);
/* These take over the value. */
void json_set(json_t *object, const char *key, json_t *value);
void json_append(json_t *array, json_t *value);
/* The value in printed form. Takes over the value, and the caller frees the text. */
char *json_to_text(json_t *value);

/*
 * The object is written member by member, so that a list of a million launches need not be held in
 * memory. Each function takes over its value.
 */
void json_member(const char *key, json_t *value);
void json_list_begin(const char *key);
void json_list_item(json_t *value);
/* Starts an item that the caller prints itself, for lists where a json_t each would be slow. */
void json_list_raw_item(void);
void json_list_end(void);
void json_end(void);
