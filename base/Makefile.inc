noinst_LIBRARIES += libbase.a
libbase_a_SOURCES = \
	base/arena.c base/arena.h \
	base/clock.h \
	base/descriptor.c base/descriptor.h \
	base/directive.c base/directive.h \
	base/error.c base/error.h \
	base/file.c base/file.h \
	base/flags.c base/flags.h \
	base/host.h \
	base/macro.h \
	base/must.h \
	base/number.c base/number.h \
	base/opencl.h \
	base/selection.c base/selection.h
