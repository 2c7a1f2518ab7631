"""For guards.py: each hazard, the edits that expose it, and its tests."""

from collections import namedtuple

Edit = namedtuple("Edit", "file old new")
Hazard = namedtuple("Hazard", "name words edits tests")


def commands(file, old, new=""):
    return Edit(f"shim/commands/{file}", old, new)


def snapshots(file, old, new=""):
    return Edit(f"shim/snapshots/{file}", old, new)


def cases(test, *parameters):
    module, name = test.split(":")
    node = f"test_{module}.py::test_{name}"
    return [f"{node}[{each}]" for each in parameters] or [node]


def at_exit(*parameters):
    return cases("processes:exit_with_a_launch_pending", *parameters)


def unmapped_after(way):
    return cases("deferred:host_memory_outlasts_the_snapshot", way)


NO_DRAIN = commands("completion.c", "drain(NULL, EXIT_WAIT_LIMIT);")
NO_FOLLOWING = commands("precedence.c", "if (other->last_read)", "if (false)")
NO_WAIT_FOR_READS = commands("host.c", "completion_wait_and_finish(cmd);", ";")

HAZARDS = [
    Hazard("exit", "a launch is still pending when the process exits",
           [NO_DRAIN], at_exit("pending-gated-pocl")),
    Hazard("late-exit", "by the time of a destructor, PoCL's compiler is gone",
           [commands("completion.c", "void completion_drain_at_exit(void)\n{",
                     "static void *table;\n"
                     "__attribute__((destructor(200))) static void late(void)"
                     "{ if (table) drain_at_exit(table); }\n"
                     "void completion_drain_at_exit(void)"
                     "{ table = (void *)driver(); return;"),
            Edit("shim/capture/session.c", "((destructor))",
                 "((destructor(101)))")],
           at_exit("pending-gated-pocl")),
    Hazard("unflushed", "Oclgrind runs nothing until it is flushed",
           [commands("completion.c",
                     "completion_flush_queue(cmd, cmd->queue);")],
           at_exit("pending-gated-oclgrind")),
    Hazard("callback-lock", "a callback comes early, under its caller's lock",
           [commands("callbacks.c", "this_call.callbacks_expected ||",
                     "true ||")],
           cases("order:event_callbacks", "callback-locks-2-free-pocl")),
    Hazard("callback-waits", "a callback must not wait on the driver's thread",
           [Edit("shim/call.c", ".in_callback = true",
                 ".in_callback = false")],
           cases("deferred:a_destructor_callback_enqueues", "pocl")),
    Hazard("no-callback", "a failed command's callback never comes, or lies",
           [commands("completion.c", "gates_may_have_failed(&cmd->gates))",
                     "false)")],
           cases("order:a_launch_whose_user_event_fails", "intel")),
    Hazard("second-thread", "Oclgrind aborts if a second thread uses it",
           [commands("callbacks.c",
                     "event->queue && event->queue->device->runs_in_caller",
                     "false")],
           cases("deferred:a_runtime_without_threads_gets_none", "oclgrind")),
    Hazard("fork", "a forked child has the parent's capture and no writer",
           [Edit("shim/capture/session.c", "if (!watches_forks)",
                 "if (false)")],
           cases("processes:a_forked_child_gets_its_own_capture", "oclgrind")),
    Hazard("closed", "the application closes descriptors at any moment",
           [Edit("shim/capture/journal.c", "private_fds_unshare();", "")],
           cases("files:the_application_sees_no_descriptor_of_ours",
                 "usual-pocl")),
    Hazard("taken", "or takes them, where the table cannot be the shim's own",
           [Edit("lib/base/descriptor.c",
                 " || !is_same_file(&status, &descriptor->status)", "")],
           cases("files:the_application_takes_every_descriptor",
                 "dup2-old-container-pocl")),
    Hazard("stderr", "or has a file of its own in place of stderr",
           [Edit("shim/capture/private_fds.c",
                 "descriptor_is_intact(&first_stderr)", "true")],
           cases("files:no_message_goes_to_a_file_in_place_of_stderr",
                 "pocl")),
    Hazard("cancel", "a thread is cancelled in the middle of a hook",
           [Edit("shim/call.c", "PTHREAD_CANCEL_DISABLE",
                 "PTHREAD_CANCEL_ENABLE")],
           cases("processes:threads_are_cancelled_while_they_launch", "pocl")),
    Hazard("polling", "a kernel waits for the host, which waits for the shim",
           [commands("launch.c", "wait_limit_assign(cmd, kernel, ref);", ";")],
           cases("wait_limits:a_flag_that_is_written_from_another_queue",
                 "other-queue-pocl")),
    Hazard("polled-write", "or for a write that is queued behind the kernel",
           [commands("pending.c", "launch_may_poll(cmd)", "false")],
           cases("wait_limits:a_flag_that_is_written_from_another_queue",
                 "other-queue-beside-gate-pocl")),
    Hazard("overwrite", "a command that follows the kernel overtakes our read",
           [NO_FOLLOWING],
           cases("order:a_result_that_is_overwritten_at_once",
                 "overwritten-out-of-order-gated-pocl",
                 "overwritten-from-another-queue-gated-pocl")),
    Hazard("host-overwrite", "the host waits for the kernel, then overwrites",
           [NO_WAIT_FOR_READS,
            commands("precedence.c", "if (a->queue->context != "
                     "b->queue->context)", "if (true)"),
            commands("precedence.c", "if (!is_on_same_buffer)", "if (true)")],
           cases("deferred:the_host_overwrites_as_soon_as_it_has_waited")),
    Hazard("unmap-waiting", "host memory goes away after clWaitForEvents",
           [NO_WAIT_FOR_READS], unmapped_after("waiting")),
    Hazard("unmap-polling", "or after the kernel's status says complete",
           [Edit("shim/hooks/event.c", "cmd && !completion_await_for(cmd, 0)",
                 "false"),
            Edit("shim/hooks/event.c", "completion_finish(cmd);", ";")],
           unmapped_after("polling")),
    Hazard("unmap-callback", "or after the kernel's callback",
           [commands("callbacks.c", "cmd ? completion_event(cmd) : ")],
           unmapped_after("callback")),
    Hazard("unmap-marker", "or after a marker that follows the kernel",
           [NO_FOLLOWING], unmapped_after("marker")),
    Hazard("blocking-read", "a blocking read behind a user event never ends",
           [commands("pending.c", " || gates_block_any_command()"
                     " || !gates_are_open(&gates)")],
           cases("order:launches_behind_a_user_event", "pocl")),
    Hazard("staging", "room for snapshots is held up by a user event",
           [snapshots("snapshot.c", "if (staging_exceeds_budget(size))",
                      "while (staging_exceeds_budget(size))")],
           cases("order:more_data_held_back_than_can_be_staged")),
    Hazard("gated-flush", "Oclgrind hangs if flushed behind a user event",
           [commands("completion.c", "!would_hang && ")],
           cases("order:other_ways_of_being_held_back",
                 "through-marker--oclgrind")),
    Hazard("lost-failure", "a failure does not pass through our read",
           [commands("issue.c", "snapshots_enqueue(cmd, BEFORE, events);",
                     "snapshots_enqueue(cmd, BEFORE, events);"
                     "if (cmd->last_read) { events->count = 1;"
                     "events->waits = &cmd->last_read; return; }")],
           cases("order:a_launch_whose_user_event_fails", "intel")),
    Hazard("other-event", "another event would have another type and times",
           [commands("issue.c", "*event_out = cmd->event;",
                     "driver()->clEnqueueMarkerWithWaitList("
                     "cmd->queue->object.handle, 0, NULL, event_out);")],
           cases("order:options_and_queues_are_as_the_application_made_them",
                 "pocl")),
    Hazard("references", "our events show in the reference counts",
           [commands("command.c", "cmd->driver->clReleaseEvent(cmd->event);",
                     ";")],
           cases("order:no_reference_is_kept",
                 "reference-counts-2-gated-pocl")),
    Hazard("destructor", "a reference of ours puts off a destructor callback",
           [snapshots("device_read.c", "if (memory->host_can_read)",
                      "driver()->clRetainMemObject(memory->object.handle);"
                      "if (memory->host_can_read)")],
           cases("order:no_reference_is_kept", "destructor-1-gated-pocl")),
    Hazard("idle-host", "so does our event, while the host makes no call",
           [commands("issue.c", "callbacks_collect_after(cmd);")],
           cases("deferred:a_destructor_callback_enqueues", "intel")),
    Hazard("early-write", "a blocking write returns before it is done",
           [commands("issue.c", "driver()->clWaitForEvents(",
                     "if (!cmd->record.blocking) driver()->clWaitForEvents(")],
           cases("deferred:a_blocking_write_that_returns_early")),
    Hazard("unrecorded", "a launch that is not selected runs on another queue",
           [commands("unrecorded.c", "if (!await_queue(queue))\n\t\t\treturn",
                     "return true; if (!await_queue(queue)) return")],
           cases("shortcuts:a_selected_launch_waits_for_those_left_out",
                 "[]-pocl")),
    Hazard("unrecorded-in-hook",
           "or another thread is queueing it on this one",
           [commands("unrecorded.c", "are_queued = await_hooks()",
                     "are_queued = true")],
           cases("running_ahead:an_unrecorded_write_is_still_in_its_hook")),
    Hazard("light-order", "a light replay meets launches in another order",
           [snapshots("digest_cache.c", " || may_overtake(cmd))", ")")],
           cases("running_ahead:a_light_capture_of_launches_that_ran_out_of_"
                 "order")),
]
