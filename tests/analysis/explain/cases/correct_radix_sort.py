# A sort scatters to places that the data chooses, in buffers that start unset.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define DIGITS 16
#define RUN 16
#define DIGIT(key) ((key) >> shift & (DIGITS - 1))

kernel void count(global const ushort *keys, global uint *table, int shift)
{
    uint seen[DIGITS] = {0}, me = get_global_id(0);
    for (int i = 0; i < RUN; i++)
        seen[DIGIT(keys[me * RUN + i])]++;
    for (int d = 0; d < DIGITS; d++)
        table[d * get_global_size(0) + me] = seen[d];
}

kernel void scan(global uint *table, int each)
{
    local uint totals[DIGITS];
    uint l = get_local_id(0), sum = 0;
    for (int i = 0; i < each; i++) {
        uint here = table[l * each + i];
        table[l * each + i] = sum;
        sum += here;
    }
    totals[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint d = l - 1; d < DIGITS; d--)
        for (int i = 0; i < each; i++)
            table[l * each + i] += totals[d];
}

kernel void scatter(global const ushort *keys, global uint *table, int shift,
                    global ushort *sorted)
{
    uint me = get_global_id(0);
    for (int i = 0; i < RUN; i++) {
        ushort key = keys[me * RUN + i];
        sorted[table[DIGIT(key) * get_global_size(0) + me]++] = key;
    }
}
""")
given = uniform(1024, 0, 65536, np.uint16)
keys, spare, table = app.buffer(given), app.empty(2048), app.empty(4 * 1024)
for shift in range(0, 16, 4):
    app.run("count", (64,), (16,), keys, table, shift)
    app.run("scan", (16,), (16,), table, 64)
    app.run("scatter", (64,), (16,), keys, table, shift, spare)
    keys, spare = spare, keys
assert (app.read(keys).view(np.uint16) == np.sort(given)).all()
