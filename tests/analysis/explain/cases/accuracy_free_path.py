# A photon's free path takes a coarse logarithm, in the middle of a long walk.
# cause: math-accuracy
# sides: pocl>intel
from host import App

app = App("""\
typedef struct {
    ulong state;
    float depth;
    int bounces;
} Photon;

static float draw(Photon *p)
{
    p->state = p->state * 6364136223846793005ul + 1442695040888963407ul;
    return (float)((uint)(p->state >> 41) + 1) * 0x1p-23f;
}

kernel void walk(global float *depths, global int *bounces, float mean)
{
    Photon p = {get_global_id(0) * 0x9e3779b97f4a7c15ul, 0, 0};
    float heading = 1;
    while (p.depth >= 0 && p.bounces < 30) {
        float path = -native_log(draw(&p)); // <-
        p.depth = fma(path * mean, heading, p.depth);
        heading = fma(draw(&p), 2, -1);
        p.bounces++;
    }
    depths[get_global_id(0)] = p.depth;
    bounces[get_global_id(0)] = p.bounces;
}
""")
depths, bounces = app.empty(4 * 1024), app.empty(4 * 1024)
app.run("walk", (1024,), (64,), depths, bounces, 0.3)
app.read(depths)
app.read(bounces)
