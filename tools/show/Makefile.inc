cldiverge_SOURCES += \
	tools/show/launch_json.c \
	tools/show/launch_text.c \
	tools/show/launch_view.c tools/show/launch_view.h \
	tools/show/overview.c tools/show/overview.h \
	tools/show/run_json.c \
	tools/show/run_text.c \
	tools/show/show.c tools/show/show.h
