cldiverge_SOURCES += \
	tools/explain/operation.c tools/explain/operation.h
