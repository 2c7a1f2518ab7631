# A plain shared object with no version in its name: it is preloaded, never linked against.
shimdir = $(libdir)
shim_PROGRAMS = libcldiverge.so libcldiverge-outer.so libcldiverge-libc.so
libcldiverge_so_SOURCES = \
	shim/call.c \
	shim/capture/crew.c \
	shim/capture/ending.c \
	shim/capture/journal.c \
	shim/capture/known_chunks.c \
	shim/capture/note.c \
	shim/capture/output.c \
	shim/capture/own_files.c \
	shim/capture/scribe.c \
	shim/capture/session.c \
	shim/capture/slots.c \
	shim/commands/arguments.c \
	shim/commands/callbacks.c \
	shim/commands/flights.c \
	shim/commands/gates.c \
	shim/commands/host.c \
	shim/commands/host_pointers.c \
	shim/commands/issue.c \
	shim/commands/landing.c \
	shim/commands/launch.c \
	shim/commands/operation.c \
	shim/commands/patience.c \
	shim/commands/pointers.c \
	shim/commands/pollers.c \
	shim/commands/precedence.c \
	shim/commands/ready.c \
	shim/commands/sources.c \
	shim/commands/transfer.c \
	shim/commands/unknown.c \
	shim/commands/unrecorded.c \
	shim/failures/causes.c \
	shim/failures/entries.c \
	shim/failures/failures.c \
	shim/failures/functions.c \
	shim/failures/launch_causes.c \
	shim/failures/observers.c \
	shim/failures/parameter_use.c \
	shim/failures/recovery.c \
	shim/failures/values.c \
	shim/hooks/buffer_transfer.c \
	shim/hooks/command_buffer.c \
	shim/hooks/event.c \
	shim/hooks/graphics.c \
	shim/hooks/image_transfer.c \
	shim/hooks/kernel.c \
	shim/hooks/memory.c \
	shim/hooks/program.c \
	shim/hooks/queue.c \
	shim/hooks/shared_memory.c \
	shim/hooks/variables.c \
	shim/objects/allocations.c \
	shim/objects/build.c \
	shim/objects/command_buffer.c \
	shim/objects/event.c \
	shim/objects/kernel.c \
	shim/objects/memory.c \
	shim/objects/object.c \
	shim/objects/pointer_use.c \
	shim/objects/program.c \
	shim/objects/queue.c \
	shim/objects/tokens.c \
	shim/snapshots/fetch.c \
	shim/snapshots/intake.c \
	shim/snapshots/ledger.c \
	shim/snapshots/probe.c \
	shim/snapshots/reading.c \
	shim/snapshots/snapshot.c \
	shim/snapshots/staging.c \
	shim/snapshots/workbench.c \
	shim/threads.c \
	shim/ways/extensions.c \
	shim/ways/layer.c \
	shim/ways/layer_list.c \
	shim/ways/lookup.c \
	shim/ways/neighbours.c \
	shim/ways/next.c \
	shim/ways/overtaken.c \
	shim/ways/passage.c \
	shim/ways/symbols.c
libcldiverge_so_LDADD = libdriver.a $(STORE) $(SHIM_LIBS)
# -Bsymbolic keeps two copies of the shim apart. nodelete outlasts a loader that unloads its layers.
libcldiverge_so_LDFLAGS = -shared -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--exclude-libs,ALL
libcldiverge_outer_so_SOURCES = shim/ways/outer_layer.c
libcldiverge_outer_so_LDFLAGS = -shared -Wl,-Bsymbolic
libcldiverge_libc_so_SOURCES = shim/libc/dlsym.c shim/libc/exec.c shim/libc/exit.c
libcldiverge_libc_so_LDFLAGS = -shared -Wl,-Bsymbolic
