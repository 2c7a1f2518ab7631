/* How processes begin and end. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

static cl_mem buffer;
static cl_kernel kernel;

static long operand(size_t index)
{
	return strtol(operands[index], NULL, 10);
}

static void advance(long times)
{
	if (!kernel)
		kernel = advance_kernel(buffer = new_buffer(0, ITEMS, 0));
	for (long i = 0; i < times; i++)
		launch(kernel, ITEMS);
	print_buffer("advanced", buffer);
}

/* Operand: how many launches. */
static void plain(void)
{
	advance(operand(0));
}

/* Launches 0, 2, 4 and so on are of "advance", and the others of "retreat". */
static void two_kernels(void)
{
	cl_kernel retreat = new_kernel(
		TUNABLE(kernel void retreat(global uint * a) { a[get_global_id(0)] -= FACTOR; }),
		"retreat", NULL);

	advance(0);
	SET_ARG(retreat, 0, buffer);
	for (int i = 0; i < 4; i++) {
		launch(kernel, ITEMS);
		launch(retreat, ITEMS);
	}
	print_buffer("result", buffer);
}

/* The child leaves by exit(), and so runs the parent's exit handlers. */
static void in_child(void (*action)(void))
{
	int status;

	advance(1);
	pid_t child = fork();
	if (child == 0) {
		action();
		exit(0);
	}
	waitpid(child, &status, 0);
	printf("the child's status: %#x\n", status);
	advance(1);
}

static void idle(void)
{
}

static void fork_idle(void)
{
	in_child(idle);
}

static void start_afresh(void)
{
	open_device();
	kernel = NULL;
	advance(3);
}

static void fork_working(void)
{
	in_child(start_afresh);
}

static void advance_thrice(void)
{
	advance(3);
}

static void fork_inheriting(void)
{
	in_child(advance_thrice);
}

static void execute(void)
{
	execv(operands[0], operands);
	die("cannot run %s", operands[0]);
}

/* Operands: the child's command. */
static void fork_exec(void)
{
	in_child(execute);
}

/* The kernel's first launch: the runtime may still be compiling it when its statics go. */
static void pending(void)
{
	kernel = advance_kernel(new_buffer(0, ITEMS, 0));
	launch(kernel, ITEMS);
}

static void pending_gated(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	launch_after(cl.queue, advance_kernel(new_buffer(0, ITEMS, 0)), ITEMS, gate);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void *leave(void *unused)
{
	exit(0);
}

static void exit_from_thread(void)
{
	pthread_t thread;

	advance(3);
	pthread_create(&thread, NULL, leave, NULL);
	pthread_join(thread, NULL);
}

static void *outlive(void *main_thread)
{
	pthread_join(*(pthread_t *)main_thread, NULL);
	usleep(300000);
	printf("outlived main\n");
	return NULL;
}

/* The process ends with its last thread, if the driver has none. */
static void main_thread_exits(void)
{
	static pthread_t main_thread;
	pthread_t thread;

	advance(3);
	main_thread = pthread_self();
	pthread_create(&thread, NULL, outlive, &main_thread);
	pthread_detach(thread);
	pthread_exit(NULL);
}

/* As the destructor of a static object in C++ does. */
static void launch_at_exit(void)
{
	advance(1);
	atexit(advance_thrice);
}

static void exit_status(void)
{
	advance(3);
	exit(7);
}

/* Operand: a signal to die of, or 0 for _exit(7). All is more than a second old by then. */
static void sudden_end(void)
{
	advance(3);
	usleep(1500000);
	if (operand(0) == 0)
		_exit(7);
	signal((int)operand(0), SIG_DFL);
	/* Ctrl-C reaches the whole process group. */
	kill(operand(0) == SIGINT ? 0 : getpid(), (int)operand(0));
	pause();
}

/* As a forked worker ends. */
static void result_then_exit(void)
{
	cl_mem result = new_buffer(0, ITEMS, 0);

	launch(advance_kernel(result), ITEMS);
	print_buffer("result", result);
	_exit(0);
}

static void deadly_kernel(void)
{
	static const char source[] = SOURCE(kernel void deadly(global uint * a, ulong address) {
		*(volatile global uint *)address = a[0];
	});
	cl_kernel deadly = new_kernel(source, "deadly", NULL);

	advance(2);
	SET_ARG(deadly, 0, buffer);
	SET_ARG(deadly, 1, (cl_ulong)64);
	launch(deadly, 1);
	CHECK(clFinish(cl.queue));
}

/* Leaves 1 MiB that cannot be compressed. */
static void stir(void)
{
	static const char source[] = TUNABLE(kernel void stir(global uint * a) {
		uint x = a[get_global_id(0)] * 2654435761u + FACTOR;
		a[get_global_id(0)] = x ^ (x >> 15);
	});

	if (!kernel) {
		kernel = new_kernel(source, "stir", NULL);
		buffer = new_buffer(0, MIB(1) / sizeof(cl_uint), 0);
		SET_ARG(kernel, 0, buffer);
	}
	launch(kernel, MIB(1) / sizeof(cl_uint));
	CHECK(clFinish(cl.queue));
}

/* Operand: how many launches. */
static void noise(void)
{
	for (long i = 0; i < operand(0); i++)
		stir();
	print_buffer("noise", buffer);
}

/* Prints its process id once it is under way, and goes on until it is killed. */
static void endless(void)
{
	stir();
	printf("%d\n", getpid());
	for (;; usleep(5000))
		stir();
}

static void *stir_for_ever(void *unused)
{
	for (;; usleep(100))
		launch(kernel, MIB(1) / sizeof(cl_uint));
	return unused;
}

/* Recorded, the thread spends nearly all its time inside the launches. */
static void cancelled_threads(void)
{
	for (int i = 0; i < 5; i++) {
		pthread_t thread;

		stir();
		pthread_create(&thread, NULL, stir_for_ever, NULL);
		usleep(30000);
		pthread_cancel(thread);
		pthread_join(thread, NULL);
	}
	stir();
}

/* Launches once more when its input ends. */
static void until_told(void)
{
	advance(1);
	while (getchar() != EOF)
		;
	advance(1);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"plain", plain},
		{"two-kernels", two_kernels},
		{"fork-idle", fork_idle},
		{"fork-working", fork_working},
		{"fork-inheriting", fork_inheriting},
		{"fork-exec", fork_exec},
		{"pending", pending},
		{"pending-gated", pending_gated},
		{"exit-from-thread", exit_from_thread},
		{"main-thread-exits", main_thread_exits},
		{"launch-at-exit", launch_at_exit},
		{"exit-status", exit_status},
		{"sudden-end", sudden_end},
		{"result-then-exit", result_then_exit},
		{"deadly-kernel", deadly_kernel},
		{"noise", noise},
		{"endless", endless},
		{"cancelled-threads", cancelled_threads},
		{"until-told", until_told},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
