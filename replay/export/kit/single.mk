# make run [DEVICE=INDEX|NAME] [FLAGS='more build options']

CFLAGS = -O1 -g -Wall -Wextra
OPENCL = $(if $(filter Darwin,$(shell uname)),-framework OpenCL,-lOpenCL)
export DEVICE FLAGS

reproducer: main.c layout.h $(wildcard support/*.[ch])
	$(CC) -std=c11 $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(OPENCL) -lm

# NVIDIA's cache of built programs overlooks changes to included files.
run: reproducer
	@CUDA_CACHE_DISABLE=1 ./reproducer "$$DEVICE" "$$FLAGS"

clean:
	rm -f reproducer

.PHONY: run clean
