# An alignment fills its table in place by diagonals, of tiles and within them.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define T 8
#define AT(i, j) table[(i) * (n + 1) + (j)]

kernel void borders(global short *table, int n)
{
    int i = get_global_id(0);
    AT(0, i) = i;
    AT(i, 0) = i;
}

kernel void tiles(global short *table, global const char *a,
                  global const char *b, int n, int diagonal)
{
    int row = get_global_id(0) / T, l = get_local_id(0);
    int i = row * T + l + 1, left = (diagonal - row) * T + 1;
    for (int step = 0; step < 2 * T - 1; step++) {
        int j = left + step - l;
        if ((uint)(step - l) < T)
            AT(i, j) = min(AT(i - 1, j - 1) + (a[i - 1] != b[j - 1]),
                           min(AT(i - 1, j), AT(i, j - 1)) + 1);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
""")
n, count = 48, 6
table = app.empty(2 * (n + 1) ** 2)
a, b = (app.buffer(uniform(n, 0, 4, np.int8)) for _ in range(2))
app.run("borders", (n + 1,), None, table, n)
for diagonal in range(2 * count - 1):
    first, last = max(0, diagonal - count + 1), min(diagonal, count - 1)
    app.run("tiles", (8 * (last - first + 1),), (8,), table, a, b, n, diagonal,
            global_offset=(8 * first,))
app.read(table)
