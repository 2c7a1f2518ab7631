/*
 * Threads that take turns. Only the one that holds the baton runs, and it lets go only while it
 * waits: for a worker, or in crew_wait(). So the workers are busy side by side, while the code that
 * drives them needs no other lock, and may fork.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define MOST_HANDS 4

struct crew {
	pthread_mutex_t baton;
	pthread_cond_t news;
	/* The first hand is the thread that opened the crew. */
	pthread_t threads[MOST_HANDS];
	size_t hands, hands_ready;
	struct chore *chores;
	bool is_dismissed;
};

typedef void crew_task(void *context, size_t index);

/* The caller then holds the baton. The crew must not move. */
void crew_open(struct crew *crew);
/* Processes that the other hands have started die with them. */
void crew_close(struct crew *crew);

/*
 * Runs task(context, 0) to task(context, count - 1), begun in that order and up to `width` at once.
 * Each hand does them in a lane of its own. Not for use inside a task.
 */
void crew_share(struct crew *crew, size_t count, size_t width, crew_task *task, void *context);
/* Likewise for the parts of one piece of work, which all stay in the caller's lane. */
void crew_split(struct crew *crew, size_t count, size_t width, crew_task *task, void *context);
/* That of the calling task, below MOST_HANDS; 0 outside any. */
size_t crew_lane(void);

/* Lets the others run until one of them has news. */
void crew_wait(struct crew *crew);
void crew_tell(struct crew *crew);
