# The last steps of a reduction trust 32 work-items to run in lockstep.
# cause: data-race
# sides: pocl>intel
from host import App, uniform

app = App("""\
#define STEP(n) s[l] += s[l + n]

kernel void total(global const float *in, global float *out)
{
    volatile local float s[128];
    int l = get_local_id(0);
    s[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 64)
        STEP(64);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 32) {
        STEP(32); // <-
        STEP(16); // <-
        STEP(8); // <-
        STEP(4); // <-
        STEP(2); // <-
        STEP(1); // <-
    }
    if (l == 0)
        out[get_group_id(0)] = s[0];
}
""")
out = app.empty(4 * 16)
app.run("total", (2048,), (128,), app.buffer(uniform(2048)), out)
app.read(out)
