// What was not compared, which calls failed, what the host read, and what the application left unordered.

function showGaps() {
	const {reasons, gaps} = report;

	if (!reasons.length && !gaps.length)
		return;
	section('gaps', 'Not compared',
		el('p', 'The page cannot say whether these are the same.'),
		reasons.length > 0 && table(['Verdict', '#Launches', 'First', 'Why'], reasons, group =>
			[badge(group.verdict), grouped(group.launches), launchLink(group.first_launch),
				[group.reason, group.log && folded('Log', () => block(group.log), group === reasons[0])]]),
		list(gaps.map(withFullStop)), cutNote('reasons', 'gaps')).classList.add('toned', 'skipped');
}

const failedCallText = call => report.mode === 'diff' ? `In ${call.side}, ${call.text}` : call.text;

function showFailedCalls() {
	const argumentsText = call => Object.entries(call.arguments)
		.map(([name, value]) => `${name} = ${value}`).join(', ');

	if (report.failed_calls.length)
		section('failed-calls', 'Failed calls',
			el('p', 'The driver refused these calls, and the application was not seen to make up for them.'),
			stack(report.failed_calls, call =>
				el('div', el('p', withFullStop(failedCallText(call))), el('p.small.dim', argumentsText(call)))),
			cutNote('failed_calls')).classList.add('toned', 'failed');
}

function showReads() {
	const counts = report.read_summary;

	if (!counts?.launches)
		return;

	const others = counts.launches - counts.identical;
	section('reads', 'Reads',
		el('p', `What the host got in ${counted(counts.launches, 'read')}: `, countsText(counts), '.'),
		list(report.reads.map(withFullStop)),
		others > report.reads.length &&
			el('p.small.dim', code('cldiverge diff --verbose'), ' lists them all.'),
		cutNote('reads'));
}

function orderView(order, side) {
	const launches = finding => [finding.first, finding.second]
		.filter(access => Number.isInteger(access?.launch) && side === 0);

	return [report.orders.length > 1 && el('h3', `In ${sideNames[side]}`),
		!order.checked && el('p', el('span.tag.skipped', 'not checked')),
		order.checked && order.certain + order.possible === 0 &&
			el('p', 'No unordered access was found in the queues, events and waits of the run.'),
		stack(order.findings, finding => el('p',
			el(`span.tag.${finding.certain ? 'diverged' : 'skipped'}`,
				finding.certain ? 'certain' : 'possible'),
			withFullStop(capital(finding.text)),
			launches(finding).map(access => [' ', launchLink(access.launch)]))),
		list(order.notes.map(withFullStop))];
}

function showOrder() {
	section('order', 'Order', report.orders.map(orderView), cutNote('orders'));
}
