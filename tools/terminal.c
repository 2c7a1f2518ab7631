#include "tools/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "lib/base/clock.h"
#include "lib/base/number.h"

#define BAR_WIDTH 20

static bool is_terminal(int fd)
{
	const char *kind = getenv("TERM");

	return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

const char *colour(enum colour colour)
{
	static const char *const sequences[] = {
		[COLOUR_OFF] = "\033[0m",      [COLOUR_BOLD] = "\033[1m",
		[COLOUR_DIM] = "\033[2m",      [COLOUR_GOOD] = "\033[32m",
		[COLOUR_WARNING] = "\033[33m", [COLOUR_BAD] = "\033[1;31m",
	};
	static int wanted = -1;

	if (wanted < 0) {
		const char *no_color = getenv("NO_COLOR");

		wanted = is_terminal(STDOUT_FILENO) && !(no_color && *no_color);
	}
	return wanted ? sequences[colour] : "";
}

/* The columns that the bar has covered since it was last cleared. */
static int drawn_width;

void progress_show(const char *label, uint64_t done, uint64_t total)
{
	static uint64_t next_draw_ns;
	static int wanted = -1;

	if (wanted < 0)
		wanted = is_terminal(STDERR_FILENO);
	if (!wanted || !total || clock_ns() < next_draw_ns)
		return;
	next_draw_ns = clock_ns() + 100 * NS_PER_MS;

	struct winsize window = {0};
	char bar[BAR_WIDTH + 1] = "", line[160];
	done = MIN(done, total);
	memset(bar, '#', (size_t)((double)done / (double)total * BAR_WIDTH));
	snprintf(line, sizeof line, "[%-*s] %s/%s %s", BAR_WIDTH, bar, number_grouped(done).text,
		 number_grouped(total).text, label);
	ioctl(STDERR_FILENO, TIOCGWINSZ, &window);

	int width = (int)MIN(strlen(line), (window.ws_col ? window.ws_col : 80u) - 1);
	fprintf(stderr, "\r%-*.*s", drawn_width, width, line);
	drawn_width = MAX(drawn_width, width);
}

/* Uses spaces, so that with NO_COLOR the output has no escape sequence at all. */
void progress_clear(void)
{
	if (drawn_width)
		fprintf(stderr, "\r%*s\r", drawn_width, "");
	drawn_width = 0;
}
