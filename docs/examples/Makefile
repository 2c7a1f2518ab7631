# Builds the examples. It needs OpenCL's headers and loader (Debian: ocl-icd-opencl-dev).
CFLAGS = -O2 -Wall
programs = $(basename $(filter-out lib%,$(wildcard *.c)))

all: $(programs) libdebugger.so

$(programs): %: %.c example.h
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< -lOpenCL

libdebugger.so: libdebugger.c
	$(CC) $(CPPFLAGS) -D_GNU_SOURCE $(CFLAGS) $(LDFLAGS) -fPIC -shared -o $@ $< -ldl

clean:
	rm -f $(programs) libdebugger.so
