libreplay_a_SOURCES += \
	replay/explain/lab.c replay/explain/lab.h \
	replay/explain/lab_layout.c \
	replay/explain/lab_private.h \
	replay/explain/lab_program.c
