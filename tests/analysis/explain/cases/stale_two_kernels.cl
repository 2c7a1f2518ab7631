// The cached binary was built when the filter had other taps.
// cause: stale-binary
// before: -DTAPS=3 save:cache.bin
// build: -DTAPS=5
// steps: load:cache.bin empty:256 floats:264 run:halve:264:8:b1 run:smooth:256:64:b0,b1 read:0
// options: --source {source}
// sides: pocl
kernel void halve(global float *data)
{
	data[get_global_id(0)] *= 0.5f;
}

kernel void smooth(global float *out, global const float *in)
{
	float sum = 0;
	for (int i = 0; i < TAPS; i++)
		sum += in[get_global_id(0) + i];
	out[get_global_id(0)] = sum / TAPS;
}
