/*
 * usage: decider FILE
 *
 * FILE is a JSON array, of which each item is what `explain --write-facts` writes. For each, this
 * prints one line with the findings as explain's JSON has them, and the questions that the decision
 * still wants answered. It loads no driver.
 */
#include "analysis/explain/decide/decide.h"
#include "lib/util/util.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/facts_json.h"
#include "tools/explain/wording/wording.h"
#include "tools/json.h"

static json_t *set_json(struct string_set set)
{
	return json_texts(set.items, set.count);
}

static void decide_all(const json_t *sets)
{
	SCOPED_ARENA(arena);
	struct explanation explanation = {0};
	struct string_set wanted = {0};
	json_t *findings = json_array();

	for (size_t i = 0; i < json_array_size(sets); i++) {
		const struct facts *facts = facts_from_json(json_array_get(sets, i), &arena);

		if (!facts)
			exit(2);

		struct decision decision = decide(facts, &arena);
		if (decision_is_open(&decision))
			string_set_add(&wanted, question_infos[decision.wanted.kind].name, &arena);
		for (size_t j = 0; j < decision.findings.count; j++)
			findings_merge(&explanation.findings, decision.findings.items[j], &arena);
		for (size_t j = 0; j < decision.doubts.count; j++)
			fact_list_add(&explanation.doubts, decision.doubts.items[j], &arena);
		for (size_t j = 0; j < decision.gaps.count; j++)
			fact_list_add(&explanation.unchecked, decision.gaps.items[j], &arena);
	}
	findings_sort(&explanation.findings);
	for (size_t i = 0; i < explanation.findings.count; i++)
		json_append(findings, finding_json(explanation.findings.items[i]));

	char *line = json_to_text(json_pack(
		"{so sb so so so}", "findings", findings, "complete", !wanted.count, "wanted",
		set_json(wanted), "notes", set_json(word_notes(&explanation, &arena)),
		"not_examined", set_json(word_gaps(&explanation, &arena))));
	puts(line);
	free(line);
}

int main(int argc, char **argv)
{
	json_t *runs = argc == 2 ? json_load_file(argv[1], 0, NULL) : NULL;

	if (!runs)
		return 2;
	for (size_t i = 0; i < json_array_size(runs); i++)
		decide_all(json_array_get(runs, i));
	json_decref(runs);
	return 0;
}
