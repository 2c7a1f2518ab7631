#include "replay/runner/device/icd.h"

#include <ctype.h>
#include <dirent.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/util/text_decode.h"
#include "lib/util/util.h"

struct search {
	struct icds found;
	bool registered;
	struct arena *arena;
};

static bool is_icd_file(const char *path)
{
	const char *dot = strrchr(path, '.');

	return dot && strcmp(dot, ".icd") == 0;
}

static bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void read_icd_file(struct icd *icd, struct arena *arena)
{
	struct error err;
	size_t size;
	const char *text = file_read(icd->origin, PATH_MAX, &size, arena, &err);

	if (!text) {
		icd->reason = must(arena_strdup(arena, strrchr(err.text, ':') + 2));
		return;
	}
	text = text_decode((struct bytes){text, size}, arena);
	if (!text) {
		icd->reason = "it is not text";
		return;
	}
	text += strspn(text, " \t\r\n");
	size = strcspn(text, "\r\n");
	while (size && isspace((unsigned char)text[size - 1]))
		size--;
	if (size)
		icd->library = must(arena_copy(arena, text, size));
	else
		icd->reason = "it names no library";
}

static void add_icd(struct search *search, const char *path)
{
	struct icds *found = &search->found;
	struct icd icd = {must(arena_strdup(search->arena, path)),
			  .registered = search->registered};

	if (is_icd_file(path))
		read_icd_file(&icd, search->arena);
	else
		icd.library = icd.origin;
	*APPEND(search->arena, found->items, found->count) = icd;
}

static void add_folder(struct search *search, const char *folder)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		if (is_icd_file(entries[i]->d_name))
			add_icd(search, must(arena_printf(search->arena, "%s/%s", folder,
							  entries[i]->d_name)));
		free(entries[i]);
	}
	free(entries);
}

static const char *getenv_or(const char *name, const char *fallback)
{
	const char *value = getenv(name);

	return value && *value ? value : fallback;
}

static void add_registered(struct search *search)
{
	char *names = must(arena_strdup(search->arena, getenv_or("OCL_ICD_FILENAMES", "")));
	const char *folder = getenv_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
	const char *vendors = getenv_or("OCL_ICD_VENDORS", folder);
	const char *inside = must(arena_printf(search->arena, "%s/%s", folder, vendors));

	for (const char *name; (name = strsep(&names, ":"));)
		if (*name)
			add_icd(search, name);
	if (vendors == folder || is_folder(vendors))
		add_folder(search, vendors);
	else if (is_icd_file(vendors) && !strchr(vendors, '/') && access(inside, F_OK) == 0)
		add_icd(search, inside);
	else
		add_icd(search, vendors);
}

/* Oclgrind's packages do not register its library, which is installed near the oclgrind program. */
static void add_oclgrind(struct search *search)
{
	char *folders = must(
		arena_printf(search->arena, "%s:/usr/local/bin:/usr/bin", getenv_or("PATH", "")));
	bool found = false;

	for (const char *folder; !found && (folder = strsep(&folders, ":"));) {
		const char *program = must(arena_printf(search->arena, "%s/oclgrind", folder));
		char real[PATH_MAX];
		glob_t matches;

		if (folder[0] != '/' || !realpath(program, real))
			continue;

		const char *pattern = must(path_normalize(
			real, "../../lib{,64}/{,*/,*/oclgrind/}liboclgrind-rt-icd.so",
			search->arena));
		found = glob(pattern, GLOB_BRACE, NULL, &matches) == 0;
		if (found)
			add_icd(search, matches.gl_pathv[0]);
		globfree(&matches);
	}
}

static struct icd guessed_icd(const char *library)
{
	return (struct icd){library, library, .registered = true, .is_guess = true};
}

struct icds icds_find(struct arena *arena)
{
	struct search search = {.registered = true, .arena = arena};
	const char *conda = getenv_or("CONDA_PREFIX", NULL);

	add_registered(&search);
	search.registered = false;
	if (conda)
		add_folder(&search, must(arena_printf(arena, "%s/etc/OpenCL/vendors", conda)));
	/* Some boards have no .icd file, since their libOpenCL is the driver and not a loader. */
	if (!search.found.count) {
		*APPEND(arena, search.found.items, search.found.count) =
			guessed_icd("libOpenCL.so.1");
		*APPEND(arena, search.found.items, search.found.count) =
			guessed_icd("libOpenCL.so");
	}
	add_oclgrind(&search);
	return search.found;
}

struct icds icds_from(const char *path, struct arena *arena)
{
	struct search search = {.registered = true, .arena = arena};

	/* dlopen() would not look for a bare name in the working directory. */
	if (!strchr(path, '/') && access(path, F_OK) == 0)
		path = must(arena_printf(arena, "./%s", path));
	add_icd(&search, path);
	return search.found;
}
