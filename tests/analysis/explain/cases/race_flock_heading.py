# Birds copy their neighbours' velocity, which those are changing meanwhile.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
typedef struct {
    float2 position, velocity;
} Bird;

kernel void align(global Bird *birds, int n, volatile global int *lonely)
{
    global Bird *me = birds + get_global_id(0);
    float2 sum = 0;
    int seen = 0;
    for (int i = 0; i < n; i++) {
        float2 d = fabs(birds[i].position - me->position);
        if (i != get_global_id(0) && fmax(d.x, d.y) < 0.04f) {
            sum += birds[i].velocity; // <-
            seen++;
        }
    }
    if (seen)
        me->velocity = mix(me->velocity, sum / (float)seen, 0.25f); // <-
    else
        atomic_inc(lonely);
}

kernel void fly(global Bird *birds, float dt)
{
    birds[get_global_id(0)].position += dt * birds[get_global_id(0)].velocity;
}
""")
birds, lonely = app.buffer(uniform((128, 4))), app.buffer(np.zeros(1, "i4"))
for _ in range(4):
    app.run("align", (128,), (32,), birds, 128, lonely)
    app.run("fly", (128,), (32,), birds, 0.01)
app.read(birds)
app.read(lonely)
