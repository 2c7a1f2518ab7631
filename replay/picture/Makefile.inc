libreplay_a_SOURCES += \
	replay/picture/gallery.c replay/picture/gallery.h \
	replay/picture/picture.c replay/picture/picture.h \
	replay/picture/shape.c replay/picture/shape.h
