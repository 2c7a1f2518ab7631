// Puts the page together.

const SECTIONS = [showVerdict, showFindings, showFailedCalls, showGaps, showTimeline,
	showChosenLaunch, showSource, showReads, showAudit, showLogs, showOrder];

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
// It opens at what matters most, which the first divergence often is not.
choice.set([report.findings[0], report.worst, report.details[0]]
	.find(each => detailsByLaunch.has(each?.launch))?.launch ?? run.first);
addEventListener('hashchange', followAddress);
followAddress();
