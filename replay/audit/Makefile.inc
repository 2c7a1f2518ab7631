libreplay_a_SOURCES += \
	replay/audit/account.c replay/audit/account.h \
	replay/audit/agent.c replay/audit/agent.h \
	replay/audit/audit.c replay/audit/audit.h \
	replay/audit/baseline.c replay/audit/baseline.h \
	replay/audit/constants.c replay/audit/constants.h \
	replay/audit/coverage.c replay/audit/coverage.h \
	replay/audit/flag_order.c replay/audit/flag_order.h \
	replay/audit/hidden.c replay/audit/hidden.h \
	replay/audit/meanings.c replay/audit/meanings.h \
	replay/audit/remarks.c replay/audit/remarks.h \
	replay/audit/reported.c replay/audit/reported.h \
	replay/audit/settings.c replay/audit/settings.h \
	replay/audit/text_diff.c replay/audit/text_diff.h
