cldiverge_SOURCES += \
	tools/view/difference.c tools/view/difference.h \
	tools/view/difference_json.c \
	tools/view/failed_calls.c tools/view/failed_calls.h \
	tools/view/field.c tools/view/field.h \
	tools/view/junit.c tools/view/junit.h \
	tools/view/order.h \
	tools/view/order_json.c \
	tools/view/order_text.c \
	tools/view/record_json.c tools/view/record_json.h \
	tools/view/severity.c \
	tools/view/value.c tools/view/value.h \
	tools/view/verdicts.c tools/view/verdicts.h
