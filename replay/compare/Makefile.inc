libreplay_a_SOURCES += \
	replay/compare/addresses.c replay/compare/addresses.h \
	replay/compare/compare.c replay/compare/compare.h \
	replay/compare/expect.c replay/compare/expect.h \
	replay/compare/expect_npy.c \
	replay/compare/expect_text.c \
	replay/compare/gravity.h \
	replay/compare/judge.c replay/compare/judge.h \
	replay/compare/judgement.c \
	replay/compare/magnitude.c replay/compare/magnitude.h \
	replay/compare/parties.c replay/compare/parties.h \
	replay/compare/rule.c replay/compare/rule.h \
	replay/compare/source.c replay/compare/source.h \
	replay/compare/spread.c replay/compare/spread.h \
	replay/compare/subject.c replay/compare/subject.h \
	replay/compare/tally.c replay/compare/tally.h \
	replay/compare/unmeasured.c replay/compare/unmeasured.h
