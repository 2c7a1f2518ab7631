# Structs with holes and a float3 are built privately, copied and read back.
# cause: none
# sides: pocl>intel
from host import App, uniform

app = App("""\
typedef struct {
    uchar kind;
    float3 velocity;
    short age;
    double weight;
} Particle;

kernel void emit(global Particle *out, global const float *random)
{
    int i = get_global_id(0);
    Particle p;
    p.kind = i % 3;
    p.velocity = vload3(i, random);
    p.age = 0;
    p.weight = i;
    out[i] = p;
}

kernel void grow(global const Particle *in, global Particle *out)
{
    Particle p = in[get_global_id(0)];
    p.age++;
    p.velocity *= 0.5f;
    out[127 - get_global_id(0)] = p;
}
""")
young, old = app.empty(48 * 128), app.empty(48 * 128)
app.run("emit", (128,), (32,), young, app.buffer(uniform(3 * 128)))
app.run("grow", (128,), (32,), young, old)
app.read(old)
