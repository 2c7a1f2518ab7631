// Two tables of links to launches: one by kernel, and one of the launches that have details.

function kernelTable() {
	const headings = ['Kernel', 'Launches', 'At worst'].slice(0, report.worst ? 3 : 2);

	return table(headings, report.kernels, kernel => [code(kernel.kernel), countsText(kernel),
		kernel.severity && [launchLink(kernel.worst), `: ${kernel.severity}`]].slice(0, headings.length));
}

function detailsIndex() {
	const {details, summary} = report, notIdentical = summary.launches - summary.identical;
	const title = details.length === notIdentical ? 'Every launch that is not identical has details'
		: `${grouped(details.length)} of the ${launchCount(notIdentical)} that are not identical ` +
		  'have details';

	return notIdentical > 1 && folded(title, () => [
		details.length < notIdentical && el('p.small.dim', 'So that the page stays small, they are ' +
			"the first and the worst of the run and of each kernel, and samples from all through " +
			'the run. For any other, run the command again with ', code('--launches'), '.'),
		table(['Launch', 'Kernel', 'Verdict', 'Chosen as', 'Maps'], details, each =>
			[launchLink(each.launch, each.launch), code(each.kernel), badge(each.verdict),
				each.why.join('; '), !each.maps ? 'no room' : each.maps.some(Boolean) && 'yes'])]);
}
