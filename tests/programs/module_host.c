/* Runs and unloads the module at argv[1], twice, keeping its symbols out of the global scope. */
/* link: -ldl */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	for (int round = 0; round < 2; round++) {
		void *module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);

		if (!module) {
			fprintf(stderr, "%s\n", dlerror());
			return 1;
		}
		((void (*)(void))dlsym(module, "module_run"))();
		dlclose(module);
	}
	return 0;
}
