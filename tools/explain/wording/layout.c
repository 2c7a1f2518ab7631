/* layout-mismatch. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/explain/wording/wording.h"

const char element_layout_title[] = "the layout of the arguments' elements";

void say_element_layout(struct wording *wording, const struct element_layout_fact *fact)
{
	if (!IS_YES(fact))
		return;
	if (fact->member)
		say(wording, "The kernel has %s at byte %" PRIu64 ", and the host at byte %" PRIu64,
		    fact->member, fact->device_offset, fact->host_offset);
	if (fact->data_agree && fact->host_number)
		say(wording, "The values make sense as %s, and not as %s", fact->host_number,
		    fact->device_number);
	else if (fact->data_agree && fact->layout == HOST_PADDED)
		say(wording, "The data have gaps that the kernel's type lacks");
	else if (fact->data_agree)
		say(wording, "What the kernel takes for padding holds data");
	if (fact->agreement != AGREEMENT_NONE)
		say(wording,
		    "With the data laid out as the kernel reads them, the result is that of "
		    "the file");
	else if (fact->is_by_value)
		say(wording, "The driver accepted a value of the wrong size, which others refuse");
	else
		say(wording,
		    "With the data laid out as the kernel reads them, the launch fits exactly %s "
		    "elements",
		    number_grouped(fact->count).text);
}

static const char *sizes_text(struct wording *wording, const struct element_layout_fact *fact)
{
	if (fact->host_size == fact->device_size)
		return fact->host_number
			       ? phrase(wording, "the host has %s where the kernel has %s",
					fact->host_number, fact->device_number)
			       : phrase(wording, "the members of %s lie elsewhere", fact->type);
	if (fact->is_by_value)
		return phrase(wording,
			      "the host's value has %" PRIu64 " bytes, but %s takes %" PRIu64,
			      fact->host_size, fact->type ? fact->type : "the kernel's",
			      fact->device_size);
	return phrase(wording, "%s bytes is %s x %" PRIu64 ", but %s takes %" PRIu64,
		      number_grouped(fact->count * fact->host_size).text,
		      number_grouped(fact->count).text, fact->host_size, fact->type,
		      fact->device_size);
}

static const char *action_text(struct wording *wording, const struct element_layout_fact *fact)
{
	if (fact->host_number)
		return phrase(wording, "Convert the host's %s to %s, or declare %s in the kernel",
			      fact->host_number, fact->device_number, fact->host_number);
	if (fact->layout == HOST_PADDED)
		return "Leave the gaps out on the host, or give the kernel's type the same size";
	if (fact->member)
		return phrase(
			wording,
			"Lay the host's struct out as the kernel's, with the cl_ types: %s at "
			"byte %" PRIu64 ", and %" PRIu64 " bytes in all",
			fact->member, fact->device_offset, fact->device_size);
	if (fact->is_by_value)
		return "Declare the host's struct with the cl_ types, in the kernel's order and "
		       "alignment";
	return phrase(wording,
		      "Pad each element to %" PRIu64 " bytes on the host, or have the kernel "
		      "address plain numbers, as with vload3() and vstore3()",
		      fact->device_size);
}

void word_layout_mismatch(struct wording *wording, const struct finding *finding)
{
	const struct element_layout_fact *fact = (const void *)finding->evidence.items[0];

	wording->summary = phrase(wording, "Host and kernel disagree on the layout of %s: %s.",
				  fact->argument, sizes_text(wording, fact));
	if (fact->agreement != AGREEMENT_NONE)
		say_fix(wording, action_text(wording, fact));
	else
		wording->remedy =
			phrase(wording, "%s.%s", action_text(wording, fact),
			       finding->remedy.is_verified
				       ? " With converted data, the kernel stays inside the buffer."
				       : "");
}
