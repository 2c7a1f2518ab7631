/* Keeps the saved environment, and reads that of other processes from /proc. */
#include "lib/base/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/number.h"

static char **initial_environment;

void process_remember_environment(void)
{
	static struct arena arena;
	size_t count = 0;

	while (environ && environ[count])
		count++;
	/* Copy the strings too, since a server may overwrite them with its process title. */
	initial_environment = arena_alloc(&arena, count + 1, sizeof *initial_environment);
	for (size_t i = 0; initial_environment && i < count; i++)
		initial_environment[i] = arena_strdup(&arena, environ[i]);
}

const char *process_variable(const char *name)
{
	const char *value = getenv(name);
	size_t length = strlen(name);

	for (char **entry = initial_environment; !value && entry && *entry; entry++)
		if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
			value = *entry + length + 1;
	return value;
}

bool process_started_with_variable(uint64_t pid, const char *prefix)
{
	SCOPED_ARENA(arena);
	const char *path = arena_printf(&arena, "/proc/%ju/environ", (uintmax_t)pid);
	struct error ignored;
	size_t size;
	const char *block = path ? file_read(path, MIB(4), &size, &arena, &ignored) : NULL;

	for (size_t at = 0; block && at < size; at += strlen(block + at) + 1)
		if (strncmp(block + at, prefix, strlen(prefix)) == 0)
			return true;
	return false;
}

int64_t process_rank(void)
{
	static const char *const names[] = {
		"OMPI_COMM_WORLD_RANK", "PMIX_RANK",	"PMI_RANK",
		"MV2_COMM_WORLD_RANK",	"SLURM_PROCID",
	};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *text = process_variable(names[i]);
		uint64_t rank;

		if (text && number_parse(text, &rank) && rank <= INT32_MAX)
			return (int64_t)rank;
	}
	return -1;
}

const char *process_directory(struct arena *arena)
{
	char *current = getcwd(NULL, 0);
	const char *directory = path_normalize("/", current ? current : "/", arena);

	free(current);
	return directory;
}
