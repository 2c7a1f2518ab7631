/* Turns the events of a replay into its text, JSON, JUnit file and exit status. */
#pragma once

#include "lib/util/text_buffer.h"
#include "replay/sequence/result/replay_event.h"
#include "tools/replay/report.h"
#include "tools/view/junit.h"

/* Set `request` and `split`, and zero the rest. */
struct presenter {
	const struct replay_request *request;
	const struct split *split;

	/* For the current capture. `out` is stdout or the buffer, and NULL between captures. */
	struct summary summary;
	struct growth growth;
	struct noise noise;
	FILE *out;
	struct text_buffer buffer;

	/* One for each capture. */
	struct capture_outcome *outcomes;
	/* The capture that matters most so far, and its report if that waits for the overview. */
	const struct capture_outcome *featured;
	char *featured_text;
	bool has_printed, has_uncompared, has_error;
	struct json_report json;
	struct junit junit;
	struct arena arena;
};

int presenter_open(struct presenter *presenter, struct error *err);
/*
 * What a launch's result points to must last until its capture has ended. The presenter may take
 * over the event's arena.
 */
void presenter_add_event(struct presenter *presenter, struct replay_event *event);
/* Returns the exit status. */
int presenter_close(struct presenter *presenter);
