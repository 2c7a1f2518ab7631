cldiverge_SOURCES += \
	tools/diff/diff.c \
	tools/diff/report.h tools/diff/report_json.c tools/diff/report_text.c \
	tools/diff/story.c tools/diff/story.h \
	tools/diff/words.c tools/diff/words.h
