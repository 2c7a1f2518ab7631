cldiverge_SOURCES += \
	tools/options/options.c tools/options/options.h \
	tools/options/side_options.c tools/options/side_options.h
