cldiverge_SOURCES += \
	tools/view/difference.c tools/view/difference.h tools/view/difference_json.c \
	tools/view/options.c tools/view/options.h \
	tools/view/severity.c \
	tools/view/value.c tools/view/value.h
