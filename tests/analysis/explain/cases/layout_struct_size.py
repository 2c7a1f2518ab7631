# The host takes a float3 for 12 bytes.
# cause: layout-mismatch
# sides: oclgrind
from host import App, uniform

app = App("""\
typedef struct {
    float3 position;
    float mass;
} Body;

kernel void moments(global const Body *bodies, global float *out)
{
    int i = get_global_id(0);
    Body body = bodies[i]; // <-
    out[i] = body.mass * body.position.y;
}
""")
out = app.empty(4 * 128)
app.run("moments", (128,), (32,), app.buffer(uniform((128, 4))), out)
app.read(out)
