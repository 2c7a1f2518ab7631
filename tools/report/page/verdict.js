// The top of the page: what came out, and what was compared with what.

const MAX_ANSWER_LENGTH = 200, ANSWERS_OF_A_KIND = 3, MAX_SHORT_PATCH = 4;

const factsOf = (launch, label) => (detailsByLaunch.get(launch)?.facts ?? [])
	.filter(line => line.label === label).map(line => line.text);
const failures = verdict => report.reasons.filter(group => group.verdict === verdict);

// Only the changed lines of a patch, and only if they are few.
function shortPatch(patch = '') {
	const lines = patch.split('\n').slice(2).filter(line => /^[-+]/.test(line));

	return lines.length > 0 && lines.length <= MAX_SHORT_PATCH && patchBlock(lines.join('\n'));
}

function causeAnswers() {
	const [finding, ...others] = report.findings;
	const isPartial = report.explained === 'partly' && ' Not everything could be examined.';

	if (!finding)
		return [];
	return [[finding.latent || report.verdict !== 'diverged' ? 'Fault' : 'Cause', [causeTag(finding),
			el('b', withFullStop(capital(finding.verdict))), el('div.small.dim', whereText(finding), '. ',
				sectionLink('findings', 'The evidence', others.length > 0 &&
					`, and ${counted(others.length, 'more finding')}`), '.', isPartial)]],
		['Remedy', finding.remedy && [fixText(finding.remedy), shortPatch(finding.remedy.patch)]]];
}

function highlightText(difference) {
	const [origin] = factsOf(difference.launch, 'Origin');

	return [launchLink(difference.launch), ', ', code(difference.kernel), ': ',
		el('b', difference.severity), el('div.small.dim', extentText(difference), ' in ',
			argumentText(difference), '. ', origin && withFullStop(capital(origin)))];
}

function differenceAnswers() {
	const {first_divergence: first, worst} = report, reads = report.read_summary;

	return [['First divergence', first && highlightText(first)],
		[first ? 'Worst' : 'Largest', worst && worst.launch !== first?.launch && highlightText(worst)],
		...firstFew('Changed', 'audit', factsOf(first?.launch, 'Changed')
			.filter(text => !/^(device|driver) /.test(text))),
		['Read by the host', reads?.diverged > 0 && sectionLink('reads',
			`${grouped(reads.diverged)} of ${counted(reads.launches, 'read')} got other data`)]];
}

// Pairs for facts(): the first few of `texts`, each as a link to the section `id`.
function firstFew(label, id, texts) {
	return texts.slice(0, ANSWERS_OF_A_KIND).map((text, i) => [label,
		[sectionLink(id, clipped(text, MAX_ANSWER_LENGTH)),
			i === ANSWERS_OF_A_KIND - 1 && texts.length > i + 1 && ', and more']]);
}

function warningAnswers() {
	const races = report.orders.reduce((sum, order) => sum + order.certain, 0);
	const why = group => `${grouped(group.launches)} of ${launchCount(report.summary.launches)}: ` +
		group.reason;

	return [...firstFew('Failed call', 'failed-calls', report.failed_calls.map(failedCallText)),
		...firstFew('Failed', 'gaps', failures('failed').map(why)),
		...firstFew('Not compared', 'gaps', [...failures('skipped').map(why), ...report.gaps]),
		...firstFew('Injected', 'audit', report.audits.flatMap(injectionTexts)),
		['Unordered access', races > 0 &&
			sectionLink('order', `${counted(races, 'case')} in the application's commands`)]];
}

function countTiles() {
	return el('div.counts', {role: 'group', 'aria-label': 'Launches by verdict'},
		WORST_FIRST.map(verdict => el(`div${report.summary[verdict] ? '' : '.none'}`,
			el('b', grouped(report.summary[verdict])),
			report.summary[verdict] ? badge(verdict) : `${SIGNS[verdict]} ${verdict}`)));
}

function sideFact(side, index) {
	const [first] = report.sides;
	const isAsFirst = key => index > 0 && side[key] === first[key];

	return [capital(side.name), [
		!side.device ? 'no device' : isAsFirst('device') ? 'the same device and driver' : side.device,
		!side.file && replayChangeText(report.programs),
		side.file && el('div.small.dim', code(side.file), side.application && (isAsFirst('application')
			? ', a run of the same command' : [', a run of ', words(clipped(side.application, 300))]))]];
}

function showVerdict() {
	const header = document.getElementById('verdict');
	const answers = facts([...causeAnswers(), ...differenceAnswers(), ...warningAnswers(),
		[report.verdict === 'diverged' ? 'Cause' : 'Faults', !report.findings.length &&
			(report.explained || report.verdict === 'diverged') && noFindingText()]]);

	document.getElementById('without-scripts').remove();
	header.classList.add(report.found_fault ? 'diverged'
		: report.verdict === 'skipped' && report.summary.failed ? 'failed' : report.verdict);
	answers.classList.add('answers');
	add(header, answers, countTiles(),
		facts([...report.sides.map(sideFact), ['Made by', words(report.command[0] ?? '')],
			...report.notes.map(note => ['Note', withFullStop(note)])]),
		cutNote('command', 'sides', 'notes'));
}
