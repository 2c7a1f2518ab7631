// Puts the page together. embed.sh joins all scripts into one module, in the order given by
// tools/Makefile.inc, so they share one scope and this one comes last.
//
//   dom.js       builds elements, from text nodes only
//   format.js    numbers and verdicts in words
//   data.js      the embedded data, and which launch is selected
//   canvas.js    axes and other helpers for charts
//   heatmap.js   draws where the errors lie in an argument
//   kernels.js   the tables of kernels and of launches with details
//
// Each of the other scripts draws one or more of the SECTIONS.

const SECTIONS = [showVerdict, showFindings, showFailedCalls, showGaps, showTimeline,
	showDetails, showSource, showReads, showAudit, showLogs, showOrder];

// An address that ends in #launch-12 opens the page at that launch.
function followAddress() {
	const launch = location.hash.match(/^#launch-(\d+)$/)?.[1];

	if (launch)
		showLaunch(Number(launch));
}

// A section that breaks must not hide the others, nor pass for one that had nothing to say.
for (const show of SECTIONS)
	try {
		show();
	} catch (error) {
		add(document.querySelector('main'),
			el('section.toned.failed', `A part of this report could not be shown: ${error}`));
		reportError(error);
	}
add(document.querySelector('footer'), `Written by ${report.tool}. This file loads nothing and ` +
	'sends nothing. It holds kernel source and some of the data of the run.');
// The page opens at a finding or the worst launch, since the first divergence is often harmless.
selectedLaunch.set([report.findings.slice(0, 1).find(each => each.run !== 'B'), report.worst, report.details[0]]
	.find(each => detailsByLaunch.has(each?.launch))?.launch ?? run.first);
addEventListener('hashchange', followAddress);
followAddress();
