/*
 * usage: decider FACTS
 *
 * Prints the findings that decide() draws from a file of `explain --write-facts`, as explain's JSON
 * has them, and whether any decision wants a fact that the file lacks. It loads no driver.
 */
#include "analysis/explain/decide/decide.h"
#include "lib/util/util.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/facts_json.h"
#include "tools/explain/wording/wording.h"
#include "tools/json.h"

int main(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	json_t *sets = argc == 2 ? json_load_file(argv[1], 0, NULL) : NULL;
	struct explanation explanation = {0};
	struct string_set wanted = {0};

	if (!sets)
		return 2;
	for (size_t i = 0; i < json_array_size(sets); i++) {
		const struct facts *facts = facts_from_json(json_array_get(sets, i), &arena);

		if (!facts)
			return 2;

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

	struct string_set notes = word_notes(&explanation, &arena);
	struct string_set gaps = word_gaps(&explanation, &arena);
	json_list_begin("findings");
	for (size_t i = 0; i < explanation.findings.count; i++)
		json_list_item(finding_json(explanation.findings.items[i]));
	json_list_end();
	json_member("complete", json_boolean(!wanted.count));
	json_member("wanted", json_texts(wanted.items, wanted.count));
	json_member("notes", json_texts(notes.items, notes.count));
	json_member("not_examined", json_texts(gaps.items, gaps.count));
	json_end();
	json_decref(sets);
	return 0;
}
