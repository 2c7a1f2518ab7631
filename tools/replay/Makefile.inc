cldiverge_SOURCES += \
	tools/replay/devices.c \
	tools/replay/event.h \
	tools/replay/growth_json.c tools/replay/growth_json.h \
	tools/replay/presenter.c tools/replay/presenter.h \
	tools/replay/replay.c \
	tools/replay/report.h \
	tools/replay/report_growth.c \
	tools/replay/report_json.c \
	tools/replay/report_overview.c \
	tools/replay/report_setting.c \
	tools/replay/report_text.c \
	tools/replay/request.c tools/replay/request.h \
	tools/replay/target_json.c tools/replay/target_json.h
