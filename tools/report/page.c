#include "tools/report/page.h"

#include <assert.h>
#include <errno.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/store/destination.h"
#include "tools/report/embedded_json.h"

static bool is_page(const char *path)
{
	return file_head_has(path, " – cldiverge</title>");
}

static const struct output_kind page_kind = {"a page of cldiverge", is_page};

int page_check_path(const char *path, bool force, struct error *err)
{
	SCOPED_ARENA(arena);

	if (access(must(path_directory(path, &arena)), W_OK | X_OK) != 0)
		return fail(err, "%s: %s", path, strerror(errno));
	return destination_check(path, &page_kind, force, err);
}

/*
 * The verdict and the counts are plain HTML, for readers without JavaScript. They need no escaping,
 * since they hold no text from a capture.
 */
static void put_verdict(FILE *out, const struct page_data *page_data)
{
	fputs(page_data_headline(page_data), out);
}

static void put_counts(FILE *out, const struct page_data *page_data)
{
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		fprintf(out, "%s%s %s", verdict ? ", " : "",
			number_grouped(page_data->counts.of[verdict]).text, verdict_names[verdict]);
}

static void put_page_data(FILE *out, const struct page_data *page_data)
{
	embedded_json_write(out, page_data->root);
}

static void put_rows(FILE *out, const struct page_data *page_data)
{
	fwrite(page_data->rows_json.data, 1, page_data->rows_json.size, out);
}

static void put_page(FILE *out, const struct page_data *page_data)
{
	/* In the order in which the template has them. */
	static const struct {
		const char *mark;
		void (*put)(FILE *out, const struct page_data *page_data);
	} placeholders[] = {{"@VERDICT@", put_verdict},
			    {"@VERDICT@", put_verdict},
			    {"@COUNTS@", put_counts},
			    {"@PAGE_DATA@", put_page_data},
			    {"@ROWS@", put_rows}};
	const char *rest = (const char *)page_template;

	for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
		const char *placeholder = strstr(rest, placeholders[i].mark);

		assert(placeholder);
		fwrite(rest, 1, (size_t)(placeholder - rest), out);
		placeholders[i].put(out, page_data);
		rest = placeholder + strlen(placeholders[i].mark);
	}
	fputs(rest, out);
}

int page_write(const char *path, bool force, const struct page_data *page_data, size_t *size,
	       struct error *err)
{
	SCOPED_ARENA(arena);
	struct text_buffer buffer;

	put_page(text_buffer_open(&buffer), page_data);

	struct bytes page = text_buffer_close(&buffer, &arena);
	const char *temp_path = must(destination_temp_path(path, &arena));

	*size = page.size;
	/* The path is checked again, since minutes may have passed. */
	if (page_check_path(path, force, err) < 0)
		return -1;
	if (!file_publish(temp_path, page.data, page.size))
		return fail(err, "%s: %s", path, strerror(errno));
	return destination_commit(path, temp_path, true, err);
}
