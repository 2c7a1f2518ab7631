libreplay_a_SOURCES += \
	replay/explain/trace/blanks.c replay/explain/trace/blanks.h \
	replay/explain/trace/code.c replay/explain/trace/code.h \
	replay/explain/trace/code_private.h \
	replay/explain/trace/dispute.c \
	replay/explain/trace/operation.h \
	replay/explain/trace/rewrite.c \
	replay/explain/trace/rounding.c replay/explain/trace/rounding.h \
	replay/explain/trace/shake.c replay/explain/trace/shake.h \
	replay/explain/trace/sites.c replay/explain/trace/sites.h \
	replay/explain/trace/trace.c replay/explain/trace/trace.h \
	replay/explain/trace/weave.c replay/explain/trace/weave.h \
	replay/explain/trace/follow/findings.c replay/explain/trace/follow/findings.h \
	replay/explain/trace/follow/pursuit.c replay/explain/trace/follow/pursuit.h \
	replay/explain/trace/follow/reading.c replay/explain/trace/follow/reading.h \
	replay/explain/trace/follow/watch.c replay/explain/trace/follow/watch.h \
	replay/explain/trace/numeric/appraise.c replay/explain/trace/numeric/appraise.h \
	replay/explain/trace/numeric/bounds.c replay/explain/trace/numeric/bounds.h \
	replay/explain/trace/numeric/exact.c replay/explain/trace/numeric/exact.h \
	replay/explain/trace/numeric/functions.c replay/explain/trace/numeric/functions.h \
	replay/explain/trace/source/flat.c replay/explain/trace/source/flat.h \
	replay/explain/trace/source/formula.c replay/explain/trace/source/formula.h \
	replay/explain/trace/source/macros.c replay/explain/trace/source/macros.h \
	replay/explain/trace/source/quote.c replay/explain/trace/source/quote.h \
	replay/explain/trace/source/splice.c replay/explain/trace/source/splice.h \
	replay/explain/trace/source/syntax.c replay/explain/trace/source/syntax.h \
	replay/explain/trace/source/trees.c replay/explain/trace/source/trees.h \
	replay/explain/trace/wide/access.c \
	replay/explain/trace/wide/distance.c replay/explain/trace/wide/distance.h \
	replay/explain/trace/wide/hazards.c \
	replay/explain/trace/wide/names.c \
	replay/explain/trace/wide/precision.c replay/explain/trace/wide/precision.h \
	replay/explain/trace/wide/residues.c \
	replay/explain/trace/wide/shadow.c \
	replay/explain/trace/wide/widen.c replay/explain/trace/wide/widen.h \
	replay/explain/trace/wide/widen_private.h
