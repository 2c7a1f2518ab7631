libreplay_a_SOURCES += \
	replay/explain/analysis.c replay/explain/analysis.h \
	replay/explain/campaign.c replay/explain/campaign.h \
	replay/explain/crew.c replay/explain/crew.h \
	replay/explain/dossier.c replay/explain/dossier.h \
	replay/explain/dossier_examine.c \
	replay/explain/effect.c replay/explain/effect.h \
	replay/explain/explain.c replay/explain/explain.h \
	replay/explain/finding.c replay/explain/finding.h \
	replay/explain/inquiry.c replay/explain/inquiry.h \
	replay/explain/inquiry_testimony.c \
	replay/explain/lab.c replay/explain/lab.h \
	replay/explain/lab_layout.c \
	replay/explain/lab_private.h \
	replay/explain/lab_program.c \
	replay/explain/lab_station.c \
	replay/explain/printed.c replay/explain/printed.h \
	replay/explain/patch_review.c replay/explain/patch_review.h \
	replay/explain/remedy.c replay/explain/remedy.h \
	replay/explain/roster.c replay/explain/roster.h \
	replay/explain/schedule.c replay/explain/schedule.h \
	replay/explain/simulation.c replay/explain/simulation.h \
	replay/explain/simulation_leads.c \
	replay/explain/simulation_log.c \
	replay/explain/source.c replay/explain/source.h \
	replay/explain/study.c replay/explain/study.h \
	replay/explain/supply.c replay/explain/supply.h \
	replay/explain/sweep.c replay/explain/sweep.h \
	replay/explain/tampering.c replay/explain/tampering.h \
	replay/explain/experiments/accuracy.c \
	replay/explain/experiments/approximations.c \
	replay/explain/experiments/arithmetic.c replay/explain/experiments/arithmetic.h \
	replay/explain/experiments/arithmetic_verdict.c \
	replay/explain/experiments/bounds.c \
	replay/explain/experiments/closer_look.c replay/explain/experiments/closer_look.h \
	replay/explain/experiments/command_order.c \
	replay/explain/experiments/contraction.c \
	replay/explain/experiments/crash.c \
	replay/explain/experiments/denormals.c \
	replay/explain/experiments/edited_source.c \
	replay/explain/experiments/execution_order.c \
	replay/explain/experiments/expectation.c \
	replay/explain/experiments/experiments.c replay/explain/experiments/experiments.h \
	replay/explain/experiments/flags.c \
	replay/explain/experiments/image_writes.c \
	replay/explain/experiments/levers.c replay/explain/experiments/levers.h \
	replay/explain/experiments/macros.c \
	replay/explain/experiments/miscompile.c \
	replay/explain/experiments/noise.c \
	replay/explain/experiments/optimiser.c \
	replay/explain/experiments/precision.c \
	replay/explain/experiments/races.c \
	replay/explain/experiments/relaxed.c \
	replay/explain/experiments/second_opinion.c \
	replay/explain/experiments/stale_binary.c \
	replay/explain/experiments/undefined.c \
	replay/explain/experiments/unexplained.c \
	replay/explain/experiments/unset.c replay/explain/experiments/unset.h \
	replay/explain/experiments/unset_culprit.c \
	replay/explain/experiments/unwritten.c replay/explain/experiments/unwritten.h \
	replay/explain/experiments/unwritten_author.c \
	replay/explain/experiments/unwritten_launch.c \
	replay/explain/experiments/unwritten_ledger.c \
	replay/explain/experiments/violation.c \
	replay/explain/experiments/work_group.c
