#include "tools/report/page.h"

#include <errno.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/store/destination.h"
#include "tools/report/fit.h"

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

/* These two are all that a reader without scripts gets. They hold no text from a capture. */
static void put_verdict(FILE *out, const struct dossier *dossier)
{
	fputs(dossier_headline(dossier), out);
}

static void put_counts(FILE *out, const struct dossier *dossier)
{
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		fprintf(out, "%s%s %s", verdict ? ", " : "",
			number_grouped(dossier->counts.of[verdict]).text, verdict_names[verdict]);
}

static void put_dossier(FILE *out, const struct dossier *dossier)
{
	embed_json(out, dossier->root);
}

static void put_rows(FILE *out, const struct dossier *dossier)
{
	fwrite(dossier->rows.data, 1, dossier->rows.size, out);
}

static void put_page(FILE *out, const struct dossier *dossier)
{
	/* In the order in which the template has them. */
	static const struct {
		const char *mark;
		void (*put)(FILE *out, const struct dossier *dossier);
	} blanks[] = {{"@VERDICT@", put_verdict},
		      {"@VERDICT@", put_verdict},
		      {"@COUNTS@", put_counts},
		      {"@DOSSIER@", put_dossier},
		      {"@ROWS@", put_rows}};
	const char *rest = (const char *)page_template;

	for (size_t i = 0; i < COUNT_OF(blanks); i++) {
		const char *blank = strstr(rest, blanks[i].mark);

		fwrite(rest, 1, (size_t)(blank - rest), out);
		blanks[i].put(out, dossier);
		rest = blank + strlen(blanks[i].mark);
	}
	fputs(rest, out);
}

int page_write(const char *path, bool force, const struct dossier *dossier, size_t *size,
	       struct error *err)
{
	SCOPED_ARENA(arena);
	struct buffer buffer;

	put_page(buffer_open(&buffer), dossier);

	struct bytes page = buffer_close(&buffer, &arena);
	const char *draft = destination_draft(path, &arena);

	*size = page.size;
	/* Once more, since minutes may have passed. */
	if (page_check_path(path, force, err) < 0)
		return -1;
	if (!file_publish(draft, page.data, page.size))
		return fail(err, "%s: %s", path, strerror(errno));
	return destination_commit(path, draft, true, err);
}
