# Several built-ins in helpers, and no two devices round them alike.
# cause: math-accuracy
# sides: pocl>intel
from host import App, uniform

app = App("""\
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float spot, strike, years;
} Option;

static float normal(float d)
{
    return 0.5f * erfc(-d * M_SQRT1_2_F); // <-
}

kernel void price(global const Option *options, global float *call, float r)
{
    Option o = options[get_global_id(0)];
    float spread = 0.3f * sqrt(o.years); // <-
    float d = (log(o.spot / o.strike) + r * o.years) / spread; // <-
    float discount = exp(-r * o.years); // <-
    call[get_global_id(0)] = o.spot * normal(d + 0.5f * spread) -
        o.strike * discount * normal(d - 0.5f * spread);
}
""")
call = app.empty(4 * 1024)
app.run("price", (1024,), (64,), app.buffer(uniform(3072, 1, 3)), call, 0.02)
app.read(call)
