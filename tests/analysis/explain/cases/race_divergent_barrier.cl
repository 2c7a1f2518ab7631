// Some work-items return before a barrier.
// cause: data-race
// verified: yes
// sides: oclgrind
// steps: zeros:256 floats:256 run:k:256:64:b0,b1,i250 read:0
kernel void k(global float *out, global const float *in, int n)
{
	local float tile[64];
	int i = get_global_id(0), l = get_local_id(0);
	if (i >= n)
		return;
	tile[l] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE); // <-
	out[i] = tile[l / 2];
}
