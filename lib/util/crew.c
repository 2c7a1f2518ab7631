#include "lib/util/crew.h"

#include "lib/base/macro.h"

/* A worker runs a driver's compiler on the stack of the thread that forked it. */
#define STACK_SIZE MIB(64)

struct chore {
	crew_task *task;
	void *context;
	size_t count, width;
	/* The lane of all its tasks; MOST_HANDS if each hand uses its own. */
	size_t lane;
	size_t begun, running;
	struct chore *next;
};

static _Thread_local size_t own_hand, own_lane;

size_t crew_lane(void)
{
	return own_lane;
}

void crew_wait(struct crew *crew)
{
	pthread_cond_wait(&crew->news, &crew->baton);
}

void crew_tell(struct crew *crew)
{
	pthread_cond_broadcast(&crew->news);
}

static bool has_room(const struct chore *chore)
{
	return chore->begun < chore->count && chore->running < chore->width;
}

static void do_next(struct crew *crew, struct chore *chore)
{
	size_t lane = own_lane;

	own_lane = chore->lane < MOST_HANDS ? chore->lane : own_hand;
	chore->running++;
	chore->task(chore->context, chore->begun++);
	chore->running--;
	own_lane = lane;
	crew_tell(crew);
}

/* Whole pieces of work come before parts, which their owner will do in any case. */
static void help(struct crew *crew)
{
	struct chore *oldest = NULL;

	for (struct chore *chore = crew->chores; chore; chore = chore->next)
		if (has_room(chore))
			oldest = chore;
	if (oldest)
		do_next(crew, oldest);
	else
		crew_wait(crew);
}

static void *serve(void *context)
{
	struct crew *crew = context;

	pthread_mutex_lock(&crew->baton);
	own_hand = crew->hands_ready++;
	crew_tell(crew);
	while (!crew->is_dismissed)
		help(crew);
	pthread_mutex_unlock(&crew->baton);
	return NULL;
}

/* A thread that is starting may hold the allocator's locks, so nobody runs until it is ready. */
static void hire(struct crew *crew, size_t hands)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (crew->hands < MIN(hands, MOST_HANDS) &&
	       pthread_create(&crew->threads[crew->hands], &attributes, serve, crew) == 0)
		crew->hands++;
	pthread_attr_destroy(&attributes);
	while (crew->hands_ready < crew->hands)
		crew_wait(crew);
}

static void see_through(struct crew *crew, struct chore *chore)
{
	struct chore **link = &crew->chores;

	if (!crew->chores)
		hire(crew, chore->width);
	chore->next = crew->chores;
	crew->chores = chore;
	crew_tell(crew);
	while (chore->begun < chore->count || chore->running)
		if (has_room(chore))
			do_next(crew, chore);
		else if (chore->lane == MOST_HANDS)
			help(crew);
		else
			crew_wait(crew);
	while (*link != chore)
		link = &(*link)->next;
	*link = chore->next;
}

void crew_share(struct crew *crew, size_t count, size_t width, crew_task *task, void *context)
{
	see_through(crew, &(struct chore){task, context, count, width, .lane = MOST_HANDS});
}

void crew_split(struct crew *crew, size_t count, size_t width, crew_task *task, void *context)
{
	see_through(crew, &(struct chore){task, context, count, width, .lane = own_lane});
}

void crew_open(struct crew *crew)
{
	*crew = (struct crew){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .hands = 1,
			      .hands_ready = 1};
	pthread_mutex_lock(&crew->baton);
}

void crew_close(struct crew *crew)
{
	crew->is_dismissed = true;
	crew_tell(crew);
	pthread_mutex_unlock(&crew->baton);
	for (size_t i = 1; i < crew->hands; i++)
		pthread_join(crew->threads[i], NULL);
}
