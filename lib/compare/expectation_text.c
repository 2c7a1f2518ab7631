/*
 * Reads numbers as programs and spreadsheets save them. A comma may separate values, mark decimals
 * or group thousands, and one line does not show which. So the text is read in each dialect, and
 * every plausible result is kept.
 */
#include <ctype.h>
#include <stdlib.h>

#include "lib/compare/expectation.h"
#include "lib/util/text_decode.h"
#include "lib/util/util.h"

#define SEPARATORS " \t;|[](){}"
#define DIGITS "0123456789"
#define MAX_NUMBER_LENGTH 512

static const struct dialect {
	const char *interpretation, *separators;
	char point, grouping;
} dialects[] = {
	{"with decimal points", SEPARATORS ",", '.', ','},
	{"with decimal commas", SEPARATORS, ',', '.'},
	{"with decimal commas", SEPARATORS ",", ',', '.'},
	{"with commas between thousands", SEPARATORS, '.', ','},
};

struct table {
	const struct dialect *dialect;
	exact_number *numbers;
	size_t count, rows;
	/* The length of every row, or 0 if they differ. */
	size_t columns;
	/*
	 * The last line before the numbers, its first word that is no number, and whether commas
	 * are its only separators.
	 */
	size_t header_line;
	const char *header_word;
	bool header_has_commas;
	bool numbers_have_commas;
	/* A line had a comma between digits, and semicolons or tabs between its columns. */
	bool commas_beside_columns;
	/* The line and the word at which reading stopped. */
	size_t bad_line;
	const char *bad_word;
	struct arena *arena;
};

/* Whether the comma or point at `at` is a valid separator of thousands. */
static bool groups_thousands(const char *word, const char *at)
{
	size_t before = 0;

	while (at - before > word && isdigit((unsigned char)at[-1 - (ptrdiff_t)before]))
		before++;

	bool is_first = at - before == word || at[-1 - (ptrdiff_t)before] != *at;
	return strspn(at + 1, DIGITS) == 3 && before >= 1 && before <= 3 &&
	       !(is_first && *(at - before) == '0');
}

static bool parse_number(const struct dialect *dialect, const char *word, exact_number *number)
{
	static const char minus_sign[] = "\xe2\x88\x92";
	char plain[MAX_NUMBER_LENGTH + 1], *out = plain, *end;
	bool after_point = false;

	for (const char *at = word; *at; at++) {
		if (*at == ',' && !isdigit((unsigned char)at[1]))
			return false;
		if (strncmp(at, minus_sign, strlen(minus_sign)) == 0) {
			*out++ = '-';
			at += strlen(minus_sign) - 1;
		} else if (*at == dialect->point) {
			*out++ = '.';
			after_point = true;
		} else if (*at != dialect->grouping) {
			*out++ = *at;
		} else if (after_point || !groups_thousands(word, at)) {
			return false;
		}
	}
	*out = '\0';
	/* Fractions use strtod(), since going through long double would round them twice. */
	if (plain[strspn(plain, "+-" DIGITS)])
		*number = strtod(plain, &end);
	else
		*number = strtold(plain, &end);
	return end != plain && !end[strspn(end, " ")];
}

/* Appends a line's numbers. If a word is not a number, appends nothing and returns that word. */
static const char *read_line(struct table *table, const char *line, const char *end)
{
	const char *separators = table->dialect->separators, *at = line;
	size_t count = table->count;
	bool commas = false, split_digits = false, split_columns = false;

	while (at < end && *at != '#') {
		bool quoted = *at == '"';
		const char *start = at + quoted, *stop = start;
		char word[MAX_NUMBER_LENGTH + 1] = "";
		exact_number number;

		while (stop < end && (quoted ? *stop != '"' : !strchr(separators, *stop)))
			stop++;
		at = stop + 1;
		if (at < end) {
			split_digits |= *stop == ',' && isdigit((unsigned char)*at);
			split_columns |= (*stop == ';' || *stop == '\t') && stop > start;
		}
		if (stop == start)
			continue;
		/*
		 * Spreadsheets put negative amounts in parentheses. Keeping those makes the word an
		 * error.
		 */
		if (start > line && start[-1] == '(' && *stop == ')') {
			start--;
			stop++;
		}
		memcpy(word, start, MIN((size_t)(stop - start), MAX_NUMBER_LENGTH));
		if (stop - start > MAX_NUMBER_LENGTH ||
		    !parse_number(table->dialect, word, &number))
			return must(arena_printf(table->arena, "%.40s", word));
		commas |= strchr(word, ',') != NULL;
		*APPEND(table->arena, table->numbers, count) = number;
	}
	if (count > table->count) {
		size_t columns = count - table->count;

		table->columns = (!table->rows || columns == table->columns) ? columns : 0;
		table->rows++;
		table->count = count;
		table->numbers_have_commas |= commas;
		table->commas_beside_columns |= split_digits && split_columns;
	}
	return NULL;
}

/* Whether the line is the header that pandas writes for unnamed columns: ",0,1,2". */
static bool is_pandas_header(const char *line)
{
	return strncmp(line, ",0", 2) == 0 && strchr(",\r\n", line[2]);
}

static void read_table(struct table *table, const char *text)
{
	for (size_t line = 1; *text; line++) {
		size_t length = strcspn(text, "\r\n");
		const char *word = line == 1 && is_pandas_header(text)
					   ? ",0"
					   : read_line(table, text, text + length);

		if (word && table->rows) {
			table->bad_line = line;
			table->bad_word = word;
			return;
		}
		if (word) {
			table->header_line = line;
			table->header_word = word;
			table->header_has_commas =
				memchr(text, ',', length) && strcspn(text, ";\t ") >= length;
		}
		text += length;
		if (strncmp(text, "\r\n", 2) == 0)
			text += 2;
		else if (*text)
			text++;
	}
	if (!table->rows) {
		table->bad_line = table->header_line;
		table->bad_word = table->header_word;
	}
}

static bool has_row_numbers(const struct table *table)
{
	if (table->columns < 2 || table->rows < 2 ||
	    (table->numbers[0] != 0 && table->numbers[0] != 1))
		return false;
	for (size_t row = 1; row < table->rows; row++)
		if (table->numbers[row * table->columns] != table->numbers[0] + row)
			return false;
	return true;
}

static void add_lists(struct expectation *expectation, const struct table *table)
{
	struct arena *arena = table->arena;
	struct number_list list = {table->numbers, table->count, table->dialect->interpretation,
				   ""};

	if (table->columns > 1)
		list.shape = must(
			arena_printf(arena, " in %zu rows of %zu", table->rows, table->columns));
	if (table->header_line)
		list.shape =
			must(arena_printf(arena, "%s after line %zu, whose '%s' makes it a header",
					  list.shape, table->header_line, table->header_word));
	*APPEND(arena, expectation->lists, expectation->list_count) = list;
	if (!has_row_numbers(table))
		return;
	list.interpretation = "with row numbers in its first column";
	list.numbers = must(arena_alloc(arena, table->count, sizeof *list.numbers));
	list.count = 0;
	for (size_t i = 0; i < table->count; i++)
		if (i % table->columns)
			list.numbers[list.count++] = table->numbers[i];
	*APPEND(arena, expectation->lists, expectation->list_count) = list;
}

/* Rejects a dialect that fits only by accident, as when "1,5;2,5" is read as four values. */
static bool is_plausible(const struct table *table)
{
	bool commas_divide = strchr(table->dialect->separators, ',');

	if (commas_divide ? table->commas_beside_columns : table->header_has_commas)
		return false;
	return table->dialect == dialects || table->numbers_have_commas;
}

int expectation_load_text(struct expectation *expectation, struct bytes file, struct arena *arena)
{
	const char *text = text_decode(file, arena);
	size_t furthest = 0;

	if (!text)
		return 0;
	expectation->reason = "it has no rows of plain numbers";
	for (size_t i = 0; i < COUNT_OF(dialects) && (!i || strchr(text, ',')); i++) {
		struct table table = {.dialect = &dialects[i], .arena = arena};

		read_table(&table, text);
		if (!table.bad_line && table.count && is_plausible(&table))
			add_lists(expectation, &table);
		if (table.bad_line > furthest) {
			furthest = table.bad_line;
			expectation->reason = must(arena_printf(
				arena, "line %zu: '%s' is not a number", furthest, table.bad_word));
		}
	}
	return 1;
}
