cldiverge_SOURCES += \
	tools/audit/audit.c \
	tools/audit/changes.c \
	tools/audit/report.h \
	tools/audit/report_json.c \
	tools/audit/report_text.c
