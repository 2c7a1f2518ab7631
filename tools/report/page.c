#include "tools/report/page.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/number.h"
#include "tools/report/fit.h"

static bool is_capture(const char *path)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);
	bool opens = reader != NULL;

	reader_close(reader);
	return opens;
}

int page_check_path(const char *path, bool force, struct error *err)
{
	SCOPED_ARENA(arena);
	struct stat old;

	if (access(must(path_directory(path, &arena)), W_OK | X_OK) != 0)
		return fail(err, "%s: %s", path, strerror(errno));
	if (lstat(path, &old) != 0)
		return errno == ENOENT ? 0 : fail(err, "%s: %s", path, strerror(errno));
	if (!S_ISREG(old.st_mode))
		return fail(err, "%s exists and is not a regular file", path);
	if (is_capture(path))
		return fail(err, "%s is a capture; -o takes the name of the page", path);
	return force ? 0 : fail(err, "%s exists; give --force to replace it", path);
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
	*size = page.size;
	if ((force && unlink(path) != 0 && errno != ENOENT) ||
	    !file_publish(path, page.data, page.size))
		return fail(err, "%s: %s", path, strerror(errno));
	return 0;
}
