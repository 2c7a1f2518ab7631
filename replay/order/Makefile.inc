libreplay_a_SOURCES += \
	replay/order/clock.c replay/order/clock.h \
	replay/order/conduct.c replay/order/conduct.h \
	replay/order/findings.c replay/order/findings.h \
	replay/order/footprint.c replay/order/footprint.h \
	replay/order/graph.c replay/order/graph.h \
	replay/order/item_value.c replay/order/item_value.h \
	replay/order/kernel_tree.c replay/order/kernel_tree.h \
	replay/order/ledger.c replay/order/ledger.h \
	replay/order/mappings.c replay/order/mappings.h \
	replay/order/node.c replay/order/node.h \
	replay/order/order.c replay/order/order.h \
	replay/order/ranges.c replay/order/ranges.h \
	replay/order/reads.c replay/order/reads.h \
	replay/order/verdict.c replay/order/verdict.h \
	replay/order/work_item.c replay/order/work_item.h
