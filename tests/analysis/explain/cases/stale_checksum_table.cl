// The cached binary predates the correction of one entry of a table.
// cause: stale-binary
// before: -DRELEASE=1 save:crc.bin
// build: -DRELEASE=2
// steps: load:crc.bin count:1024 zeros:128 run:whiten:1024:64:b0 run:checksums:128:32:b0,b1,i8 read:1
// options: --source {source}
// sides: intel
#if RELEASE < 2
#define ELEVENTH 0xcb61b38du
#else
#define ELEVENTH 0xcb61b38cu
#endif
constant uint nibbles[16] = {
	0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
	0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, ELEVENTH,
	0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
};

kernel void whiten(global uint *words)
{
	words[get_global_id(0)] *= 2654435761u;
}

kernel void checksums(global const uint *words, global uint *sums, int n)
{
	uint crc = ~0u;
	for (int i = 0; i < n; i++) {
		crc ^= words[get_global_id(0) * n + i];
		for (int j = 0; j < 8; j++)
			crc = crc >> 4 ^ nibbles[crc & 15];
	}
	sums[get_global_id(0)] = ~crc;
}
