// A flag is set for the next round while others still test it, so they leave the loop early.
// cause: data-race
// says: read local memory while others write
// verified: yes
// sides: oclgrind
// steps: zeros:256 run:k:256:64:b0 read:0
kernel void k(global float *out)
{
	local int more;
	int round = 0, go;
	do {
		if (get_local_id(0) == 0)
			more = round < 3;
		barrier(CLK_LOCAL_MEM_FENCE);
		go = more; // <-
		round++;
	} while (go);
	out[get_global_id(0)] = round;
}
