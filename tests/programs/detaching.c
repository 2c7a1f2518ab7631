/*
 * detaching HOW LIBRARY: does something to its process, and then runs a module such as
 * libmodule.so.
 *
 *   clearenv    keeps only what the loader needs of the environment
 *   daemon      goes to the background and to /, and waits for a byte on descriptor 0
 */
/* link: -ldl */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char go;

	if (strcmp(argv[1], "clearenv") == 0) {
		const char *vendors = getenv("OCL_ICD_VENDORS");

		clearenv();
		if (vendors)
			setenv("OCL_ICD_VENDORS", vendors, 1);
	} else if (daemon(0, 1) < 0 || read(STDIN_FILENO, &go, 1) < 0) {
		return 1;
	}
	((void (*)(void))dlsym(dlopen(argv[2], RTLD_NOW), "module_run"))();
	return 0;
}
