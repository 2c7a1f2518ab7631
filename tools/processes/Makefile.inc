cldiverge_SOURCES += \
	tools/processes/examine.c tools/processes/examine.h \
	tools/processes/names.c tools/processes/names.h \
	tools/processes/report.c tools/processes/report.h
