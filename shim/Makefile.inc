# A plain shared object with no version in its name: it is preloaded, never linked against.
shimdir = $(libdir)
shim_PROGRAMS = libcldiverge.so libcldiverge-outer.so libcldiverge-libc.so
libcldiverge_so_SOURCES = \
	shim/call.c \
	shim/capture/capture_file.c \
	shim/capture/chunk_buffers.c \
	shim/capture/db_writer.c \
	shim/capture/exit_commit.c \
	shim/capture/hash_pool.c \
	shim/capture/journal.c \
	shim/capture/known_chunks.c \
	shim/capture/private_fds.c \
	shim/capture/record_ref.c \
	shim/capture/session.c \
	shim/commands/callbacks.c \
	shim/commands/command.c \
	shim/commands/completion.c \
	shim/commands/gates.c \
	shim/commands/host.c \
	shim/commands/host_pointers.c \
	shim/commands/issue.c \
	shim/commands/launch.c \
	shim/commands/launch_arguments.c \
	shim/commands/pending.c \
	shim/commands/pollers.c \
	shim/commands/precedence.c \
	shim/commands/reachable.c \
	shim/commands/ready.c \
	shim/commands/transfer.c \
	shim/commands/unknown_calls.c \
	shim/commands/unrecorded.c \
	shim/commands/upload_watch.c \
	shim/commands/wait_limit.c \
	shim/failures/argument_text.c \
	shim/failures/causes.c \
	shim/failures/entries.c \
	shim/failures/failures.c \
	shim/failures/function_info.c \
	shim/failures/launch_causes.c \
	shim/failures/observers.c \
	shim/failures/parameter_use.c \
	shim/failures/recovery.c \
	shim/failures/work.c \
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
	shim/intercept/dlsym_lookup.c \
	shim/intercept/extensions.c \
	shim/intercept/forwarding.c \
	shim/intercept/layer.c \
	shim/intercept/layer_list.c \
	shim/intercept/other_tools.c \
	shim/intercept/preload_order.c \
	shim/intercept/real_functions.c \
	shim/intercept/symbols.c \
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
	shim/objects/tokenizer.c \
	shim/snapshots/batched_read.c \
	shim/snapshots/chunker.c \
	shim/snapshots/device_read.c \
	shim/snapshots/digest_cache.c \
	shim/snapshots/snapshot.c \
	shim/snapshots/snapshot_reader.c \
	shim/snapshots/snapshot_resources.c \
	shim/snapshots/staging.c \
	shim/stacks/breakpoint.c \
	shim/stacks/call_site.c \
	shim/stacks/native_stack.c \
	shim/stacks/python_stack.c \
	shim/threads.c
libcldiverge_so_LDADD = libdriver.a $(STORE) $(SHIM_LIBS)
# -Bsymbolic keeps two copies of the shim apart. nodelete outlasts a loader that unloads its layers.
# The unwinder must be a private copy: see shim/stacks/native_stack.c.
libcldiverge_so_LDFLAGS = -shared -static-libgcc -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--exclude-libs,ALL
libcldiverge_outer_so_SOURCES = shim/intercept/outer_layer.c
libcldiverge_outer_so_LDFLAGS = -shared -Wl,-Bsymbolic
libcldiverge_libc_so_SOURCES = shim/libc/dlsym.c shim/libc/exec.c shim/libc/exit.c
libcldiverge_libc_so_LDFLAGS = -shared -Wl,-Bsymbolic
