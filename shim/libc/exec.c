/*
 * Hooks for the functions that start a program. A program that is started with a cleared
 * environment, as by `env -i` or a test runner, would escape the recording. These hooks give it
 * back the variables of `record`. An environment that still has SETTING_RECORDING is passed on as
 * it is.
 *
 * The exec functions may be called after vfork(), so they use no heap and change no global.
 */
#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/shim_settings.h"
#include "shim/libc/libc.h"

#define NEXT_FUNCTIONS(X) \
	X(execve) X(execvpe) X(fexecve) X(posix_spawn) X(posix_spawnp) X(system) X(popen)
#define AS_MEMBER(name) __typeof__(name) *(name);

static struct {
	NEXT_FUNCTIONS(AS_MEMBER)
} next;

/* "NAME=VALUE" for each variable to restore. A value that ends in a colon begins a list. */
static char **saved;
static size_t saved_count;
static const char *shim;

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void save_variable(const char *entry)
{
	saved[saved_count] = strdup(entry);
	if (saved[saved_count])
		saved_count++;
}

/* The hooks call this too, since another library's constructor may run first. */
__attribute__((constructor)) static void initialize(void)
{
	size_t count = 0;

	if (next.execve)
		return;
#define RESOLVE(name) next.name = dlsym(RTLD_NEXT, #name);
	NEXT_FUNCTIONS(RESOLVE)
	while (environ && environ[count])
		count++;

	const char *layer = getenv(SETTING_RESTORE "OPENCL_LAYERS");
	if (!layer)
		return;
	shim = strndup(layer, strcspn(layer, ":"));
	saved = shim ? calloc(2 * count + 1, sizeof *saved) : NULL;
	if (!saved)
		return;
	for (size_t i = 0; i < count; i++) {
		/* SETTING_LAYERS lists the user's layers too, which are cleared like the rest. */
		if (starts_with(environ[i], "CLDIVERGE_") &&
		    !starts_with(environ[i], SETTING_LAYERS "="))
			save_variable(environ[i]);
		if (starts_with(environ[i], SETTING_RESTORE))
			save_variable(environ[i] + strlen(SETTING_RESTORE));
	}
}

/* False in a container or a chroot that lacks the shim's file. */
static bool needs_restoring(char *const *environment)
{
	initialize();
	for (; environment && *environment; environment++)
		if (starts_with(*environment, SETTING_RECORDING "="))
			return false;
	return saved_count && access(shim, R_OK) == 0;
}

static bool is_list(const char *entry)
{
	return !starts_with(entry, "CLDIVERGE_") && entry[strlen(entry) - 1] == ':';
}

/* The saved entry for the same variable as `entry`, or NULL. */
static const char *saved_for(const char *entry)
{
	for (size_t i = 0; i < saved_count; i++)
		if (strncmp(saved[i], entry, strcspn(saved[i], "=") + 1) == 0)
			return saved[i];
	return NULL;
}

/* The room that restore() needs, in pointers. */
static size_t room_for(char *const *environment)
{
	size_t pointers = saved_count + 1, bytes = 0;

	for (size_t i = 0; i < saved_count; i++)
		bytes += strlen(saved[i]) + 1;
	for (; environment && *environment; environment++, pointers++)
		if (saved_for(*environment))
			bytes += strlen(saved_for(*environment)) + strlen(*environment);
	return pointers + bytes / sizeof(char *) + 1;
}

/*
 * Builds in `room` a copy of the environment with the saved variables. A variable that is set
 * already keeps its value; if it is a list, the saved entries go in front.
 */
static char **restore(char *const *environment, char **room)
{
	size_t count = 0;

	while (environment && environment[count])
		count++;

	char *text = (char *)(room + count + saved_count + 1);
	for (size_t i = 0; i < count; i++)
		room[i] = environment[i];
	for (size_t i = 0; i < saved_count; i++) {
		size_t name_length = strcspn(saved[i], "=") + 1, at = 0;

		while (at < count && strncmp(room[at], saved[i], name_length) != 0)
			at++;
		if (at < count && !is_list(saved[i]))
			continue;

		const char *own = at < count ? room[at] + name_length : "";
		if (at == count)
			count++;
		room[at] = text;
		text = stpcpy(text, saved[i]);
		/* A list with nothing to follow loses its closing colon. */
		if (is_list(saved[i]) && !*own)
			text--;
		text = stpcpy(text, own) + 1;
	}
	room[count] = NULL;
	return room;
}

/* A macro, since the result lies on the caller's stack. */
#define RESTORED(environment) \
	(needs_restoring(environment) \
		 ? restore(environment, alloca(room_for(environment) * sizeof(char *))) \
		 : (environment))

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	envp = RESTORED(envp);
	commit_capture(getpid());
	return next.execve(path, argv, envp);
}

EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	envp = RESTORED(envp);
	commit_capture(getpid());
	return next.execvpe(file, argv, envp);
}

EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
	envp = RESTORED(envp);
	commit_capture(getpid());
	return next.fexecve(fd, argv, envp);
}

EXPORT int execv(const char *path, char *const argv[])
{
	return execve(path, argv, environ);
}

EXPORT int execvp(const char *file, char *const argv[])
{
	return execvpe(file, argv, environ);
}

/* For execl() and its like. With `has_environment`, an environment follows the closing NULL. */
static int exec_list(__typeof__(execve) *run, const char *path, const char *first, va_list words,
		     bool has_environment)
{
	size_t count = 1;
	va_list copy;

	va_copy(copy, words);
	for (const char *word = first; word; word = va_arg(copy, const char *))
		count++;
	va_end(copy);

	char *argv[count];
	argv[0] = (char *)first;
	for (size_t i = 1; i < count; i++)
		argv[i] = va_arg(words, char *);
	return run(path, argv, has_environment ? va_arg(words, char **) : environ);
}

#define EXEC_LIST(name, run, has_environment) \
	EXPORT int name(const char *path, const char *arg, ...) \
	{ \
		va_list words; \
		va_start(words, arg); \
		int status = exec_list(run, path, arg, words, has_environment); \
		va_end(words); \
		return status; \
	}

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

#define SPAWN(name) \
	EXPORT int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, \
			const posix_spawnattr_t *attributes, char *const argv[], \
			char *const envp[]) \
	{ \
		envp = RESTORED(envp); \
		return next.name(pid, path, actions, attributes, argv, envp); \
	}

SPAWN(posix_spawn)
SPAWN(posix_spawnp)

/* system() and popen() take no environment but the process's own. */
static void restore_own(void)
{
	char **room = needs_restoring(environ) ? calloc(room_for(environ), sizeof *room) : NULL;

	if (room)
		environ = restore(environ, room);
}

EXPORT int system(const char *command)
{
	restore_own();
	return next.system(command);
}

EXPORT FILE *popen(const char *command, const char *modes)
{
	restore_own();
	return next.popen(command, modes);
}
