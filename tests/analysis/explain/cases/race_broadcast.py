# The maximum is broadcast, and its place is reused for the sum at once.
# cause: data-race
# sides: pocl>intel
from host import App, uniform

app = App("""\
static float reduce(local float *s, float value, bool wants_max)
{
    int l = get_local_id(0);
    s[l] = value; // <-
    for (int span = 16; span; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < span)
            s[l] = wants_max ? fmax(s[l], s[l + span]) : s[l] + s[l + span];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return s[0]; // <-
}

kernel void normalise(global float *rows)
{
    local float s[32];
    float v = rows[get_global_id(0)];
    v -= reduce(s, v, true);
    rows[get_global_id(0)] = v - reduce(s, v, false);
}
""")
rows = app.buffer(uniform(512))
app.run("normalise", (512,), (32,), rows)
app.read(rows)
