libreplay_a_SOURCES += \
	replay/types/bounds.c replay/types/bounds.h \
	replay/types/casts.c replay/types/casts.h \
	replay/types/conditions.c replay/types/conditions.h \
	replay/types/kinds.h \
	replay/types/predefined.c replay/types/predefined.h \
	replay/types/provenance.c replay/types/provenance.h \
	replay/types/stores.c replay/types/stores.h \
	replay/types/guess.c replay/types/guess.h \
	replay/types/layout.c replay/types/layout.h \
	replay/types/libclang.c replay/types/libclang.h \
	replay/types/outline.c replay/types/outline.h \
	replay/types/parse.c replay/types/parse.h \
	replay/types/pixel.c replay/types/pixel.h \
	replay/types/prelude.c replay/types/prelude.h \
	replay/types/signature.c replay/types/signature.h \
	replay/types/type.c replay/types/type.h \
	replay/types/types.c replay/types/types.h \
	replay/types/value.c replay/types/value.h \
	replay/types/walk.c
