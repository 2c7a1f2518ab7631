#include "shim/capture/slots.h"

#include <sys/mman.h>

static char *map_area(void)
{
	char *area =
		mmap(NULL, SLOTS_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return NULL;
	madvise(area, SLOTS_SIZE, MADV_HUGEPAGE);
	return area;
}

void *slots_take(struct slots *slots)
{
	void *slot = slots->returned;

	if (slot) {
		memcpy(&slots->returned, slot, sizeof slots->returned);
		return slot;
	}
	if (!slots->area)
		slots->area = map_area();
	if (!slots->area || slots->fresh == SLOTS_SIZE)
		return NULL;
	slots->fresh += CHUNK_SIZE;
	return slots->area + slots->fresh - CHUNK_SIZE;
}

void slots_return(struct slots *slots, void *slot)
{
	memcpy(slot, &slots->returned, sizeof slots->returned);
	slots->returned = slot;
}

void slots_free(struct slots *slots)
{
	if (slots->area)
		munmap(slots->area, SLOTS_SIZE);
	*slots = (struct slots){0};
}
