# Rows are only as full as their counts say, and the host reads all of them.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
#define ROOM 24

kernel void find(global const float *x, global int *list, global int *count)
{
    int i = get_global_id(0), n = 0;
    for (int j = 0; j < get_global_size(0) && n < ROOM; j++)
        if (j != i && fabs(x[j] - x[i]) < 0.03f)
            list[i * ROOM + n++] = j;
    count[i] = n;
}

kernel void smooth(global const float *x, global const int *list,
                   global const int *count, global float *out)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < count[i]; k++)
        sum += x[list[i * ROOM + k]];
    out[i] = sum;
}
""")
x, lists = app.buffer(uniform(128)), app.empty(4 * 128 * 24)
count, out = app.empty(4 * 128), app.empty(4 * 128)
app.run("find", (128,), (32,), x, lists, count)
app.run("smooth", (128,), (32,), x, lists, count, out)
for each in (out, count, lists):
    app.read(each)
