/* restricted WHAT COMMAND...: runs a command on a system that lacks something. */
/* link: -lc */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/base.h"

#define EXIT_SKIP 77
#define CLOSE_RANGE 436
#define ANY 0

/* Makes a system call fail, if its second argument is `command` or that is ANY. */
static int refuse(unsigned call, unsigned command, unsigned cause)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, command, 0, command != ANY),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | cause),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		     &(struct sock_fprog){COUNT_OF(steps), steps});
}

static int refuse_locks(unsigned cause)
{
	static const unsigned commands[] = {F_GETLK,	 F_SETLK,     F_SETLKW,
					    F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW};
	int result = refuse(SYS_flock, ANY, cause);

	for (size_t i = 0; i < COUNT_OF(commands); i++)
		result |= refuse(SYS_fcntl, commands[i], cause);
	return result;
}

static int restrict_system(const char *what)
{
	if (strcmp(what, "lustre-without-locks") == 0)
		return refuse_locks(ENOSYS);
	if (strcmp(what, "nfs-without-locks") == 0)
		return refuse_locks(ENOLCK);
	if (strcmp(what, "old-linux") == 0)
		return refuse(CLOSE_RANGE, ANY, ENOSYS);
	if (strcmp(what, "old-container") == 0)
		return refuse(CLOSE_RANGE, ANY, ENOSYS) | refuse(SYS_unshare, ANY, EPERM);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 1;
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || restrict_system(argv[1]) < 0) {
		puts("the system lacks seccomp filters");
		return EXIT_SKIP;
	}
	execvp(argv[2], argv + 2);
	perror(argv[2]);
	return 1;
}
