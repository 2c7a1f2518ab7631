# Work-items swap each other's elements in place, but never the same pair.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
kernel void pass(global uint2 *items, uint block, uint span)
{
    uint i = get_global_id(0), j = i ^ span;
    if (j < i)
        return;
    uint2 a = items[i], b = items[j];
    if ((a.x > b.x) == !(i & block)) {
        items[i] = b;
        items[j] = a;
    }
}
""")
items = app.buffer(uniform(2 * 256, 0, 1e6, np.uint32))
for stage in range(1, 9):
    for step in reversed(range(stage)):
        app.run("pass", (256,), (32,), items, 1 << stage, 1 << step)
app.read(items)
