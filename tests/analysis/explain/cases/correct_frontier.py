# In a breadth-first search, many work-items store the same level and flag.
# cause: none
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void expand(global const int4 *edges, global int *level, int depth,
                   global char *more)
{
    int node = get_global_id(0);
    if (level[node] != depth)
        return;
    int4 e = edges[node];
    int to[4] = {e.x, e.y, e.z, e.w};
    for (int k = 0; k < 4; k++)
        if (level[to[k]] < 0) {
            level[to[k]] = depth + 1;
            *more = 1;
        }
}
""")
edges = app.buffer(uniform(4 * 512, 0, 512, np.int32))
level = app.buffer(np.int32([0] + [-1] * 511))
for depth in range(6):
    more = app.buffer(np.zeros(1, np.int8))
    app.run("expand", (512,), (64,), edges, level, depth, more)
    app.read(more)
app.read(level)
