cldiverge_SOURCES += \
	tools/record/background.c tools/record/background.h \
	tools/record/binaries.c tools/record/binaries.h \
	tools/record/child.c tools/record/child.h \
	tools/record/files.c tools/record/files.h \
	tools/record/preload.c tools/record/preload.h \
	tools/record/probes.c tools/record/probes.h \
	tools/record/record.c \
	tools/record/signals.c tools/record/signals.h \
	tools/record/summary.c tools/record/summary.h

# The way from the command to the shim, so that an installed tree can be moved.
AM_CPPFLAGS += -DINSTALLED_BINDIR='"$(bindir)"' -DINSTALLED_LIBDIR='"$(libdir)"'
