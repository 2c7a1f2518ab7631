// Numbers and verdicts in words.

const VERDICTS = ['identical', 'close', 'diverged', 'failed', 'skipped'];
const WORST_FIRST = ['diverged', 'failed', 'skipped', 'close', 'identical'];
const SIGNS = {identical: '=', close: '≈', diverged: '≠', failed: '×', skipped: '?'};

const grouped = number => number.toLocaleString('en-US');
const counted = (number, one, many = `${one}s`) =>
	`${grouped(number)} ${number === 1 ? one : many}`;
const launchCount = number => counted(number, 'launch', 'launches');
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
const clipped = (text, most) => text.length > most ? `${text.slice(0, most)}…` : text;
const withFullStop = text => text.endsWith('.') ? text : `${text}.`;

// Exponents have two digits, as in the texts that the command made.
function rounded(number, digits = 3) {
	const size = Math.abs(number);

	if (size >= Number.MAX_VALUE)
		return '∞';
	if (size && (size < 1e-3 || size >= 1e6))
		return number.toExponential(digits - 1).replace(/\.?0*e/, 'e').replace(/(?<=e.)\d$/, '0$&');
	return size >= 1000 ? grouped(Math.round(number)) : String(+number.toPrecision(digits));
}

function share(part, whole) {
	const percent = 100 * part / whole;

	if (part < whole && percent > 99.4)
		return 'over 99%';
	return percent < 0.01 ? 'under 0.01%' : `${rounded(percent, percent < 10 ? 2 : 3)}%`;
}

function ofPeak(fraction, digits = 2) {
	if (fraction >= 1e30)
		return 'where all was zero';
	if (fraction >= 10)
		return `${rounded(fraction, digits)} times the peak`;
	return `${fraction >= 0.001 ? `${rounded(100 * fraction, digits)}%`
		: rounded(fraction, digits)} of the peak`;
}

const badge = verdict => el(`span.badge.${verdict}`,
	el('span', {'aria-hidden': true}, `${SIGNS[verdict]} `), verdict);

const countsText = counts => joined(WORST_FIRST.filter(verdict => counts[verdict]).map(verdict =>
	el(`span.badge.${verdict}`, `${grouped(counts[verdict])} ${verdict}`)), ', ');

function argumentText(difference) {
	if (difference.text)
		return 'the printed text';
	if (difference.arg === null)
		return `memory ${difference.memory}, reached through a pointer`;
	return [`argument ${difference.arg}`, difference.name && [' ', code(difference.name)]];
}

const extentText = difference => difference.unmeasured ? 'how many elements differ is not known'
	: `${grouped(difference.differing)} of ${counted(difference.elements, difference.text ? 'line' : 'element')} ` +
	  `${difference.differing === 1 ? 'differs' : 'differ'}`;
