/*
 * `cldiverge report`: a replay or a diff as one self-contained web page.
 *
 * The command gathers all results into one JSON value, the page data, and embeds that in a
 * template. The scripts in page/ draw everything from it in the browser. Every launch gets a short
 * row. A bounded sample of launches also gets details: those are compared a second time, with an
 * observer that paints heatmaps while the bytes are at hand. Each part of the data has a size
 * limit, so that no capture can take the page over 10 MB. Text from a capture is untrusted, and
 * enters the page only as escaped JSON.
 *
 *   report.c          options; one page data for each process, of which the worst is written
 *   from_replay.c     gathers from the replay of one capture
 *   from_explain.c    adds explain's findings
 *   from_diff.c       gathers from the diff of two captures
 *   capture_info      audit, build logs, failed calls and order of a capture
 *   page_data         the JSON value, its parts and their limits
 *   launch_rows       the row of each launch
 *   detail_sampler    which launches get details
 *   details           the details of one launch
 *   heatmap_json      heatmaps, at one byte for each cell
 *   listings          the source texts that launches and findings point into
 *   embedded_json     escapes JSON for a script element, and cuts it to a size
 *   page              fills in the template and writes the file
 *   embed.sh, page/   the template; page/main.js describes the scripts
 */
#pragma once

#include "analysis/diff/diff.h"
#include "replay/sequence/replayer.h"
#include "tools/report/page_data.h"

struct report_request {
	char **files;
	size_t file_count;
	const char *output;
	struct side side;
	struct selection selection;
	struct compare_options compare_options;
	bool chain, force, as_json;
	/* With several processes, one that has no launches is still compared, for its reads. */
	bool has_several_processes;
	/* See struct diff_settings. */
	bool has_other_tasks;
	const struct map *unshared_tasks;
	/* The time that explain may take; 0 leaves it out. */
	uint64_t budget_ns;
};

struct diff_settings diff_settings_of(const struct report_request *request);

/*
 * Both leave the page data finished. gather_diff() sets the observer of the request's compare
 * options while it paints heatmaps.
 */
int gather_replay(struct page_data *page_data, struct report_request *request, struct error *err);
int gather_diff(struct page_data *page_data, struct report_request *request, struct error *err);

/*
 * Adds explain's findings, given a reader of each of the request's captures. If
 * explain fails, the page says why and keeps the comparison.
 */
void gather_findings(struct page_data *page_data, const struct report_request *request,
		     struct reader *const *readers);
