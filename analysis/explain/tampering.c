#include "analysis/explain/tampering.h"

#include "lib/program/account.h"

/* NULL if nobody is known to have done that to the flag. */
static const char *agent_of(const struct flag_changes *changes, const struct flag *flag)
{
	for (size_t i = 0; i < changes->count; i++)
		if (flag_equal(&changes->items[i].flag, flag))
			return changes->items[i].by.name;
	return NULL;
}

/* Empty if the capture is damaged. */
static struct account account_of(const struct inquiry *inquiry, struct arena *arena)
{
	struct reader *reader = inquiry->study->reader;
	struct error ignored;
	const struct build *build = reader_build(reader, inquiry->specimen.kernel->build, &ignored);

	return build ? build_account(reader_run(reader), inquiry->specimen.recorded, build, arena)
		     : (struct account){0};
}

const char *tamperer_of(struct inquiry *inquiry, const struct flag *flag)
{
	struct account account = account_of(inquiry, &inquiry->scratch);
	const char *adder = agent_of(&account.injected, flag);

	return adder ? adder : agent_of(&account.removed, flag);
}

void testify_tampering(struct inquiry *inquiry, struct finding *finding, const struct flag *flag)
{
	struct account account = account_of(inquiry, &inquiry->scratch);
	const char *adder = agent_of(&account.injected, flag),
		   *remover = agent_of(&account.removed, flag);
	if (adder)
		testify(inquiry, finding,
			"In the recording, %s added %s to the application's flags", adder,
			flag->text);
	if (remover)
		testify(inquiry, finding, "The application asked for %s, and %s removed it",
			flag->text, remover);
}
