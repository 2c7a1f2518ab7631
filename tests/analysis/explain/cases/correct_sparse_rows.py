# Whole groups leave before a barrier, or pass it as often as their row needs.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define LANES 16

kernel void multiply(global const int *starts, global const int *columns,
                     global const int *values, global const int *x,
                     global long *y, int rows)
{
    local long part[LANES];
    int row = get_group_id(0), l = get_local_id(0);
    if (row >= rows)
        return;
    int first = starts[row], n = starts[row + 1] - first;
    if (n == 0) {
        if (l == LANES - 1)
            y[row] = 0;
        return;
    }
    for (int i = l; i < n; i += LANES) {
        long term = (long)values[first + i] * x[columns[first + i]];
        part[l] = i < LANES ? term : part[l] + term;
    }
    for (int live = min(n, LANES); live > 1; live = (live + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < live / 2)
            part[l] += part[live - 1 - l];
    }
    if (l == 0)
        y[row] = part[0];
}
""")
lengths = uniform(90, -5, 40, np.int32).clip(0)
starts = np.append(0, lengths.cumsum()).astype(np.int32)
columns = uniform(starts[-1], 0, 90, np.int32)
values = uniform(starts[-1], -1e6, 1e6, np.int32)
x, y = uniform(90, -1e6, 1e6, np.int32), app.empty(8 * 90)
app.run("multiply", (96 * 16,), (16,),
        *map(app.buffer, (starts, columns, values, x)), y, 90)
app.read(y)
