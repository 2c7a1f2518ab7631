# Of three passes of a transform, one stores while others may still be loading.
# cause: data-race
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

static int4 gather(local const int *lds, int l)
{
    return (int4)(lds[l], lds[l + 16], lds[l + 32], lds[l + 48]); // <-
}

static void scatter(local int *lds, int l, int4 v)
{
    vstore4(v, l, lds); // <-
}

static int4 radix4(int4 v)
{
    v = (int4)(v.lo + v.hi, v.lo - v.hi);
    return (int4)(v.x + v.y, v.x - v.y, v.z + v.w, v.z - v.w);
}

kernel void transform(global int4 *rows)
{
    local int lds[64];
    int l = get_local_id(0);
    scatter(lds, l, rows[get_global_id(0)]);
    SYNC;
    int4 v = radix4(gather(lds, l));
    SYNC;
    scatter(lds, l, v);
    SYNC;
    v = radix4(gather(lds, l)); // <-
    scatter(lds, l, v); // <-
    SYNC;
    rows[get_global_id(0)] = radix4(gather(lds, l));
}
""")
rows = app.buffer(uniform((32, 64), -99, 99, np.int32))
app.run("transform", (512,), (16,), rows)
app.read(rows)
