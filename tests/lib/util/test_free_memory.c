/* Free memory, as read from made-up trees of /proc and /sys. */
#include "tests/support/unit.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/base.h"
#include "lib/util/free_memory.h"

static void put(const char *path, const char *text)
{
	char folder[256];

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
		mkdir(folder, 0700);
	}

	FILE *file = fopen(path, "w");
	assert_non_null(file);
	fputs(text, file);
	assert_int_equal(fclose(file), 0);
}

static void the_machine_counts_where_no_group_has_a_limit(void **state)
{
	assert_true(free_memory("plain") == UINT64_MAX);
	put("plain/proc/meminfo", "MemTotal:   900 kB\nMemAvailable:   500 kB\n");
	put("plain/proc/self/cgroup", "0::/user\n");
	put("plain/sys/fs/cgroup/user/memory.max", "max\n");
	assert_int_equal(free_memory("plain"), KIB(500));
}

static void a_jobs_limit_lies_above_its_task(void **state)
{
	put("job/proc/meminfo", "MemAvailable:   500 kB\n");
	put("job/proc/self/cgroup", "0::/slurm/job_7/task_0\n");
	put("job/sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n");
	put("job/sys/fs/cgroup/slurm/job_7/memory.max", "9000\n");
	put("job/sys/fs/cgroup/slurm/job_7/memory.current", "5000\n");
	put("job/sys/fs/cgroup/slurm/job_7/memory.stat",
	    "anon 2000\ninactive_file 1000\nactive_file 2000\n");
	assert_int_equal(free_memory("job"), 7000);
	put("job/sys/fs/cgroup/slurm/job_7/memory.current", "20000\n");
	assert_int_equal(free_memory("job"), 0);
}

static void an_old_container_sees_only_the_top_of_its_path(void **state)
{
	put("v1/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n0::/\n");
	put("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n");
	put("v1/sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
	put("v1/sys/fs/cgroup/memory/memory.stat", "cache 1\ntotal_inactive_file 500\n");
	assert_int_equal(free_memory("v1"), 5500);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_machine_counts_where_no_group_has_a_limit),
		cmocka_unit_test(a_jobs_limit_lies_above_its_task),
		cmocka_unit_test(an_old_container_sees_only_the_top_of_its_path),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
