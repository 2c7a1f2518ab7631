# The last work-group of many fills only a part of its local memory.
# cause: uninitialized-memory
# sides: pocl
from host import App, local, uniform

app = App("""\
kernel void largest(global const float *in, global float *out, int n,
                    local float *best)
{
    int l = get_local_id(0);
    if (get_global_id(0) < n)
        best[l] = in[get_global_id(0)];
    for (int span = get_local_size(0) / 2; span; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < span)
            best[l] = fmax(best[l], best[l + span]); // <-
    }
    if (l == 0)
        out[get_group_id(0)] = best[0]; // <-
}
""")
out = app.empty(4 * 782)
app.run("largest", (782 * 128,), (128,), app.buffer(uniform(100000)), out,
        100000, local(512))
app.read(out)
