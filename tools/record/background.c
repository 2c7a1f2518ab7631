/* Searches /proc for processes that have the recording's id in their environment. */
#include "tools/record/background.h"

#include <dirent.h>
#include <inttypes.h>

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/base/process.h"
#include "lib/base/shim_settings.h"
#include "lib/util/util.h"

/* Helpers such as Python's resource tracker end just after their parent. */
#define GRACE_PERIOD_NS NS_PER_S
#define PAUSE_NS (5 * NS_PER_MS)

/* A process whose initial environment has the assignment, or 0. */
static pid_t find_process(const char *assignment)
{
	DIR *processes = opendir("/proc");
	pid_t found = 0;

	for (struct dirent *entry; processes && !found && (entry = readdir(processes));) {
		uint64_t pid;

		if (number_parse(entry->d_name, &pid) &&
		    process_started_with_variable(pid, assignment))
			found = (pid_t)pid;
	}
	if (processes)
		closedir(processes);
	return found;
}

pid_t background_process(uint64_t recording)
{
	SCOPED_ARENA(arena);
	const char *assignment =
		must(arena_printf(&arena, SETTING_RECORDING "=%" PRIu64, recording));
	struct timespec pause = clock_timespec(PAUSE_NS);
	uint64_t deadline = clock_ns() + GRACE_PERIOD_NS;

	/* One search can miss a process that is in the middle of a fork or an exec. */
	for (int misses = 0;; nanosleep(&pause, NULL)) {
		pid_t pid = find_process(assignment);

		misses = pid ? 0 : misses + 1;
		if (misses == 2 || (pid && clock_ns() > deadline))
			return pid;
	}
}
