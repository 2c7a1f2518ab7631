cldiverge_SOURCES += \
	tools/explain/budget.c tools/explain/budget.h \
	tools/explain/explain.c \
	tools/explain/operation.c tools/explain/operation.h \
	tools/explain/precision.c tools/explain/precision.h \
	tools/explain/report.h \
	tools/explain/report_json.c \
	tools/explain/report_text.c
