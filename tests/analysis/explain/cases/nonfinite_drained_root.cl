// A level falls below zero after some steps, and the next step takes its square root.
// cause: non-finite
// sides: pocl
// steps: floats:64 empty:64 run:flux:64:auto:b1,b0 run:drain:64:auto:b0,b1 run:flux:64:auto:b1,b0 run:drain:64:auto:b0,b1 run:flux:64:auto:b1,b0 run:drain:64:auto:b0,b1 read:0
// verified: yes
// says: sqrt() gets an operand outside its domain
kernel void flux(global float *f, global const float *h)
{
	f[get_global_id(0)] = 0.6f * sqrt(h[get_global_id(0)]); // <-
}

kernel void drain(global float *h, global const float *f)
{
	h[get_global_id(0)] -= f[get_global_id(0)];
}
