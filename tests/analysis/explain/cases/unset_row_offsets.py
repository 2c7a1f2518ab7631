# A table of row offsets is never uploaded. It is so large that the system
# hands it out as zeros, with which every row is empty.
# cause: uninitialized-memory
# sides: pocl
from host import App, uniform

app = App("""\
kernel void sum_rows(global float *out, global const int *first,
                     global const float *values)
{
    int i = get_global_id(0), begin = first[i], end = first[i + 1]; // <-
    float sum = 0;
    for (int j = begin; j < end; j++)
        sum += values[j];
    out[i] = sum;
}
""")
out = app.empty(256)
app.run("sum_rows", (64,), (64,), out, app.empty(33 << 20),
        app.buffer(uniform(64)))
app.read(out)
