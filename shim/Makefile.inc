# A plain shared object with no version in its name: it is preloaded, never linked against.
shimdir = $(libdir)
shim_PROGRAMS = libcldiverge.so libcldiverge-outer.so libcldiverge-libc.so
libcldiverge_so_SOURCES = \
	shim/call.c shim/call.h \
	shim/capture/crew.c shim/capture/crew.h \
	shim/capture/ending.c shim/capture/ending.h \
	shim/capture/journal.c shim/capture/journal.h \
	shim/capture/known_chunks.c shim/capture/known_chunks.h \
	shim/capture/note.c shim/capture/note.h \
	shim/capture/output.c shim/capture/output.h \
	shim/capture/own_files.c shim/capture/own_files.h \
	shim/capture/scribe.c shim/capture/scribe.h \
	shim/capture/session.c shim/capture/session.h \
	shim/capture/slots.c shim/capture/slots.h \
	shim/commands/arguments.c shim/commands/arguments.h \
	shim/commands/callbacks.c shim/commands/callbacks.h \
	shim/commands/flights.c shim/commands/flights.h \
	shim/commands/gates.c shim/commands/gates.h \
	shim/commands/host.c shim/commands/host.h \
	shim/commands/host_pointers.c shim/commands/host_pointers.h \
	shim/commands/issue.c \
	shim/commands/landing.c shim/commands/landing.h \
	shim/commands/launch.c shim/commands/launch.h \
	shim/commands/operation.c shim/commands/operation.h \
	shim/commands/patience.c shim/commands/patience.h \
	shim/commands/pointers.c shim/commands/pointers.h \
	shim/commands/pollers.c shim/commands/pollers.h \
	shim/commands/precedence.c shim/commands/precedence.h \
	shim/commands/ready.c shim/commands/ready.h \
	shim/commands/sources.c shim/commands/sources.h \
	shim/commands/transfer.c shim/commands/transfer.h \
	shim/commands/unknown.c shim/commands/unknown.h \
	shim/commands/unrecorded.c shim/commands/unrecorded.h \
	shim/failures/causes.c shim/failures/causes.h \
	shim/failures/entries.c shim/failures/entries.h \
	shim/failures/failures.c shim/failures/failures.h \
	shim/failures/functions.c shim/failures/functions.h \
	shim/failures/launch_causes.c \
	shim/failures/observers.c shim/failures/observers.h \
	shim/failures/parameter_use.c shim/failures/parameter_use.h \
	shim/failures/recovery.c shim/failures/recovery.h \
	shim/failures/values.c shim/failures/values.h \
	shim/hooks/buffer_transfer.c \
	shim/hooks/command_buffer.c \
	shim/hooks/event.c \
	shim/hooks/graphics.c \
	shim/hooks/hooks.h \
	shim/hooks/image_transfer.c \
	shim/hooks/kernel.c \
	shim/hooks/memory.c \
	shim/hooks/program.c \
	shim/hooks/queue.c \
	shim/hooks/shared_memory.c \
	shim/hooks/variables.c \
	shim/objects/allocations.c shim/objects/allocations.h \
	shim/objects/build.c shim/objects/build.h \
	shim/objects/command_buffer.c shim/objects/command_buffer.h \
	shim/objects/event.c shim/objects/event.h \
	shim/objects/kernel.c shim/objects/kernel.h \
	shim/objects/memory.c shim/objects/memory.h \
	shim/objects/object.c shim/objects/object.h \
	shim/objects/pointer_use.c shim/objects/pointer_use.h \
	shim/objects/program.c shim/objects/program.h \
	shim/objects/queue.c shim/objects/queue.h \
	shim/objects/tokens.c shim/objects/tokens.h \
	shim/snapshots/fetch.c shim/snapshots/fetch.h \
	shim/snapshots/intake.c shim/snapshots/intake.h \
	shim/snapshots/ledger.c shim/snapshots/ledger.h \
	shim/snapshots/probe.c shim/snapshots/probe.h \
	shim/snapshots/reading.c shim/snapshots/reading.h \
	shim/snapshots/snapshot.c shim/snapshots/snapshot.h \
	shim/snapshots/staging.c shim/snapshots/staging.h \
	shim/snapshots/workbench.c shim/snapshots/workbench.h \
	shim/threads.c shim/threads.h \
	shim/ways/extensions.c \
	shim/ways/layer.c shim/ways/layer.h \
	shim/ways/layer_list.c shim/ways/layer_list.h \
	shim/ways/lookup.c shim/ways/lookup.h \
	shim/ways/neighbours.c shim/ways/neighbours.h \
	shim/ways/next.c shim/ways/next.h \
	shim/ways/overtaken.c \
	shim/ways/parameters.h \
	shim/ways/passage.c shim/ways/passage.h \
	shim/ways/symbols.c
libcldiverge_so_LDADD = libdriver.a $(STORE) $(SHIM_LIBS)
# -Bsymbolic keeps two copies of the shim apart. nodelete outlasts a loader that unloads its layers.
libcldiverge_so_LDFLAGS = -shared -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--exclude-libs,ALL
libcldiverge_outer_so_SOURCES = shim/ways/outer_layer.c
libcldiverge_outer_so_LDFLAGS = -shared -Wl,-Bsymbolic
libcldiverge_libc_so_SOURCES = shim/libc/dlsym.c shim/libc/exec.c shim/libc/exit.c shim/libc/exit.h
libcldiverge_libc_so_LDFLAGS = -shared -Wl,-Bsymbolic
