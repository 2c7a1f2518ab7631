libreplay_a_SOURCES += \
	replay/audit/meanings.c replay/audit/meanings.h \
	replay/audit/text_diff.c replay/audit/text_diff.h
