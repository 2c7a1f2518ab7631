/* Reads a kernel's tree back from the JSON of kernel_tree_export.h. */
#include "lib/clc/kernel_tree.h"

#include "lib/clc/kernel_tree_export.h"
#include "lib/clc/parse.h"
#include "lib/clc/prelude.h"
#include "lib/util/util.h"

static struct tree_node *read_nodes(const json_t *list, struct arena *arena)
{
	struct tree_node *nodes = must(arena_alloc(arena, json_array_size(list), sizeof *nodes));

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *node = json_array_get(list, i), *children = json_array_get(node, 6);

		nodes[i] = (struct tree_node){
			.kind = (int)json_integer_value(json_array_get(node, 0)),
			.type = (enum tree_type)json_integer_value(json_array_get(node, 1)),
			.size = (uint64_t)json_integer_value(json_array_get(node, 2)),
			.item_size = (uint64_t)json_integer_value(json_array_get(node, 3)),
			.word = must(
				arena_strdup(arena, json_string_value(json_array_get(node, 4)))),
			.number = json_integer_value(json_array_get(node, 5)),
			.children = read_nodes(children, arena),
			.child_count = json_array_size(children),
		};
	}
	return nodes;
}

struct kernel_tree kernel_tree_parse(const struct run *run, const struct device *device,
				     const struct build *build, const char *kernel,
				     struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct compile_unit unit = compile_unit_as_recorded(run, device, build, &scratch);
	json_auto_t *answer = parse_source(&(struct parse_request){
		.unit = &unit,
		.prelude = prelude_for(device, &scratch),
		.export = kernel_tree_export,
		.context = kernel,
	});
	const json_t *functions = json_object_get(answer, "functions");
	const char *globals = json_string_value(json_object_get(answer, "globals"));

	return (struct kernel_tree){
		.functions = read_nodes(functions, arena),
		.function_count = json_array_size(functions),
		.variable_count = (size_t)json_integer_value(json_object_get(answer, "variables")),
		.globals = must(arena_strdup(arena, globals ? globals : "")),
	};
}
