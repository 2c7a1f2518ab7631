# Several built-ins in double precision, with cancellation.
# cause: math-accuracy
# sides: pocl>oclgrind
import numpy as np

from host import App, uniform

app = App("""\
static double haversine(double angle)
{
    return 0.5 * (1 - cos(angle)); // <-
}

kernel void distances(global const double4 *trips, global double *km)
{
    double4 t = trips[get_global_id(0)];
    double across = cos(t.x) * cos(t.z); // <-
    double h = fma(across, haversine(t.w - t.y), haversine(t.z - t.x));
    km[get_global_id(0)] = 12742 * asin(sqrt(h)); // <-
}
""")
km = app.empty(8 * 512)
app.run("distances", (512,), (64,),
        app.buffer(uniform(2048, 0.8, 0.81, np.float64)), km)
app.read(km)
