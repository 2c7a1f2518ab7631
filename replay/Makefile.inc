noinst_LIBRARIES += libreplay.a
libreplay_a_SOURCES += \
	replay/scratch.c replay/scratch.h \
	replay/program/mirror.c replay/program/mirror.h \
	replay/program/sources.c replay/program/sources.h
