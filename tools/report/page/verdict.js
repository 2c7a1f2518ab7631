// The top of the page: what came out, and what was compared with what.

function highlightText(title, difference) {
	return el('p.lead', el('b', title), ' ', launchLink(difference.launch), ', ',
		code(difference.kernel), ', ', subjectText(difference), ': ', difference.severity,
		'; ', extentText(difference), '.');
}

function highlights() {
	const {first_divergence: first, worst} = report;

	return [first && highlightText('First divergence:', first),
		worst && worst.launch !== first?.launch &&
			highlightText(first ? 'Worst:' : 'Largest difference:', worst)];
}

function causeText() {
	const [finding, ...others] = report.findings;

	return finding && el('p.lead', el('b', finding.latent ? 'Fault found:' : 'Cause:'), ' ',
		el('a', {href: '#findings'}, causeName(finding)),
		finding.kernel && [' in ', code(finding.kernel)], '. ', stopped(capital(finding.verdict)),
		others.length > 0 && ` There ${others.length > 1 ? 'are' : 'is'} ` +
			`${counted(others.length, 'more finding')}.`,
		report.explained === 'partly' && ' Not everything could be examined.');
}

function warnings() {
	const {failed, skipped} = report.summary;
	const races = report.orders.reduce((sum, order) => sum + order.certain, 0);
	const reads = report.read_summary?.diverged;
	const gaps = [failed + skipped > 0 &&
		`${grouped(failed + skipped)} of ${launchCount(report.summary.launches)}`,
		...report.gaps].filter(Boolean);
	const line = (title, id, text) =>
		el('p.lead', el('b', title), ' ', el('a', {href: `#${id}`}, text), '.');

	return [reads > 0 && line('Read by the host:', 'reads',
			`${grouped(reads)} of ${counted(report.read_summary.launches, 'read')} ` +
			'got other data'),
		races > 0 && line('Unordered access:', 'order',
			`${counted(races, 'case')} in the application's commands`),
		gaps.length > 0 && line('Not compared:', 'gaps',
			gaps.slice(0, 2).map(gap => gap.slice(0, 200)).join('; ') +
				(gaps.length > 2 ? '; and more' : ''))];
}

function countTiles() {
	return el('div.counts', WORST_FIRST.map(verdict =>
		el(`div${report.summary[verdict] ? '' : '.none'}`,
			el('b', grouped(report.summary[verdict])),
			report.summary[verdict] ? badge(verdict) : `${SIGNS[verdict]} ${verdict}`)));
}

function sideFact(side) {
	return [capital(side.name), [side.device ?? 'no device',
		side.file && el('div.small.dim', code(side.file),
			side.application && [', a run of ', code(side.application.slice(0, 300))])]];
}

function showVerdict() {
	const header = document.getElementById('verdict');

	document.getElementById('without-scripts').remove();
	header.classList.add(report.verdict);
	add(header, highlights(), causeText(), warnings(), countTiles(),
		facts([...report.sides.map(sideFact), ['Made by', code(report.command)],
			...report.notes.map(note => ['Note', stopped(note)])]),
		cutNote('command', 'sides', 'notes'));
}
