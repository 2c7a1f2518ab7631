libreplay_a_SOURCES += \
	replay/export/answer.c replay/export/answer.h \
	replay/export/folder.c replay/export/folder.h \
	replay/export/npy.c replay/export/npy.h \
	replay/export/picker.c replay/export/picker.h \
	replay/export/scene.c replay/export/scene.h \
	replay/export/subset.c replay/export/subset.h
