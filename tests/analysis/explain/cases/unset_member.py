# A ray that misses leaves a member of its result unset.
# cause: uninitialized-memory
# sides: pocl>intel
from host import App, uniform

app = App("""\
typedef struct {
    float distance;
    int material;
} Hit;

static void intersect(float2 ray, constant float4 *discs, int n, Hit *hit)
{
    hit->distance = MAXFLOAT;
    for (int i = 0; i < n; i++) {
        float2 d = fabs(ray - discs[i].xy);
        if (d.x + d.y < discs[i].w && discs[i].z < hit->distance) {
            hit->distance = discs[i].z;
            hit->material = i + 1;
        }
    }
}

kernel void render(constant float4 *discs, int n, global int *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    Hit hit; // <-
    intersect((float2)(x, y) * 0.03125f, discs, n, &hit);
    out[y * 32 + x] = 40 * hit.material; // <-
}
""")
out = app.empty(4 * 1024)
app.run("render", (32, 32), (8, 8), app.buffer(uniform((4, 4), 0, 0.5)), 4,
        out)
app.read(out)
