// What explain found.

// A finding that the budget cut short is not called "unexplained": its experiments did not fail.
const isOutOfTime = finding => finding.unfinished && finding.cause === 'unexplained';
const GRADE_MARKS = {proven: '', likely: ' (likely)', possible: ' (a guess)', latent: ' (latent)'};
const causeName = finding => isOutOfTime(finding) ? 'out of time'
	: finding.cause + (finding.cause === 'unexplained' ? '' : GRADE_MARKS[finding.grade]);
const causeTag = finding => el('span.tag.diverged', causeName(finding));
const locationText = place => `line ${place.line}${place.file ? ` of ${place.file}` : ''}`;

function whereText(finding) {
	if (finding.kernel === null)
		return "the host's commands";
	if (finding.launch === null)
		return code(finding.kernel);
	return [code(finding.kernel), ', ',
		// The timeline has the launches of A.
		finding.run === 'B' ? `launch ${finding.launch}` : launchLink(finding.launch),
		finding.run && ` of ${finding.run}`,
		finding.launches > 1 && !finding.order &&
			` and ${finding.launches_at_least ? 'at least ' : ''}${grouped(finding.launches - 1)} more`,
		finding.place && `, ${locationText(finding.place)}`];
}

// A float gets the fewest digits that identify it.
function numberText({type, value, bits}) {
	if (type !== 'float' || typeof value !== 'number')
		return String(value);
	for (let digits = 1; ; digits++)
		if (Math.fround(value.toPrecision(digits)) === Math.fround(value))
			return bits === '0x80000000' ? '-0' : String(Number(value.toPrecision(digits)));
}

function operationView(operation, sides) {
	const results = [operation.reference, operation.other];
	const lines = [
		...operation.operands.map((operand, i) =>
			[`operand ${i + 1}`, code(numberText(operand)), code(operand.bits), '', '']),
		operation.exact && ['exact', code(operation.exact), '', '', ''],
		...results.map((result, i) => result && [sides[i], code(numberText(result)), code(result.bits),
			[result.error_ulp !== null && `${rounded(result.error_ulp)} ULP`, result.manner]
				.filter(Boolean).join(', '),
			[result.allowed, result.conformance === 'outside' &&
				el('span.badge.diverged', ': outside the specification')]]),
	];

	return [el('p', code(operation.expression ?? operation.name), ` at ${locationText(operation.place)}`,
			`, in work-item (${operation.work_item.join(', ')})`),
		table([' ', 'Value', 'Bits', 'Error', 'Allowed'], lines.filter(Boolean), line => line,
			'table.tight')];
}

// Both sides against the same launch, computed in double.
function precisionView(precision, sides) {
	if (precision.declined)
		return el('span.dim', withFullStop(`No result: ${precision.declined}`));
	return [el('p', precision.text),
		table([' ', '#Values off', '#Largest error', '#RMS error'],
			[...[precision.reference, precision.other].entries()], ([i, side]) => [sides[i],
				[`${grouped(side.off)} of ${grouped(precision.values)}`,
					side.not_finite > 0 && `, ${grouped(side.not_finite)} by NaN or Inf`],
				rounded(side.max_abs), rounded(side.rms)], 'table.tight')];
}

const fixText = remedy => [el(`span.tag.${remedy.verified ? 'identical' : 'skipped'}`,
	remedy.verified ? 'verified' : 'not verified'), remedy.text];

function fixView(remedy) {
	const time = ns => `${rounded(ns / 1e6)} ms`;

	return [el('p', fixText(remedy)),
		remedy.patch && patchBlock(remedy.patch),
		remedy.obstacles && [el('p', 'In the way:'), list(remedy.obstacles)],
		remedy.cost && el('p.small.dim', `With it the kernel took ${time(remedy.cost.after_ns)} ` +
			`in place of ${time(remedy.cost.before_ns)} on ${remedy.cost.device}.`)];
}

// Where the application made the failed call, or the two unordered commands.
function hostView({order, host}) {
	const places = order ? [order.first?.host, order.second?.host] : [host];

	return places.some(Boolean) && places.filter(Boolean).map(place => el('p', code(place.text)));
}

function findingView(finding) {
	const {difference, place} = finding;

	return facts([
		['Where', [whereText(finding), place && excerptView(finding), place?.definition &&
			el('p', 'In macro ', code(place.macro), `, ${locationText(place.definition)}:`,
				block(place.definition.text))]],
		['Host program', hostView(finding)],
		['Effect', finding.latent ? 'none on the results of this run' : difference &&
			[argumentText(difference), `: ${difference.severity}; ${extentText(difference)}`]],
		['Flags', finding.flags && code(finding.flags.join(' '))],
		['Operation', finding.operation && operationView(finding.operation, finding.sides)],
		['In double', finding.in_double && precisionView(finding.in_double, finding.sides)],
		['Evidence', list([...finding.evidence.map(withFullStop), finding.unfinished && !isOutOfTime(finding) &&
			'The time ran out before all experiments were made.'].filter(Boolean))],
		['Remedy', finding.remedy && fixView(finding.remedy)],
		['Reproducer', finding.reproducer && block(finding.reproducer)],
		['Build log', finding.log && block(finding.log)],
	]);
}

function noFindingText() {
	if (!report.explained)
		return ['Not looked for, since ', words('--no-explain'), ' was given.'];
	return report.explained === 'wholly' ? 'The experiments show none.'
		: ['None found, but ', report.unexamined.length
			? sectionLink('findings', 'not everything could be examined')
			: 'not everything could be examined', '.'];
}

function showFindings() {
	const {findings, unexamined} = report;

	if (!findings.length && !unexamined.length)
		return;
	section('findings', 'Findings',
		stack(findings, finding => folded(
			[causeTag(finding), el('b', capital(finding.verdict)),
				finding.kernel && el('span.dim', ' ', code(finding.kernel))],
			() => findingView(finding), finding === findings[0])),
		report.mode === 'chain' && el('p.small.dim',
			'The experiments start each launch from its recorded inputs, not from the chain.'),
		unexamined.length > 0 && [el('h3', 'What the experiments did not reach'),
			list(unexamined.map(withFullStop))],
		cutNote('findings', 'unexamined'));
}
