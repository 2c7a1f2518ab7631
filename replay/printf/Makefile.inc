libreplay_a_SOURCES += \
	replay/printf/calls.c replay/printf/calls.h \
	replay/printf/printing.c replay/printf/printing.h \
	replay/printf/spirv.c replay/printf/spirv.h \
	replay/printf/text.c replay/printf/text.h
