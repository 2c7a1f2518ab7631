// What the command put into the page: the page data, and a row for each launch.

const embedded = id => JSON.parse(document.getElementById(id).textContent);
const report = embedded('page-data');
const detailsByLaunch = new Map(report.details.map(details => [details.launch, details]));
const sideNames = report.sides.map(side => side.name);

const rows = (() => {
	const word = index => report.words[index] ?? '(left out for size)';
	let next = 0;

	return embedded('rows').map(([gap, kernel, verdict, value, ulp, differing, nonfinite]) => {
		const row = {launch: next + gap, kernel: word(kernel), verdict: VERDICTS[verdict]};

		next = row.launch + 1;
		if (ulp !== undefined)
			return Object.assign(row, {ofPeak: value, ulp, differing, nonfinite});
		return value === undefined ? row : Object.assign(row, {reason: word(value)});
	}).sort((a, b) => a.launch - b.launch);
})();

// The index of the first row at or after a launch; rows.length if there is none.
function rowIndex(launch) {
	let low = 0, high = rows.length;

	while (low < high) {
		const middle = (low + high) >> 1;

		if (rows[middle].launch < launch)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

// A launch's details, or else its row. Both have the members launch, kernel and verdict.
function launchAt(launch) {
	const row = rows[rowIndex(launch)];

	return detailsByLaunch.get(launch) ?? (row?.launch === launch ? row : undefined);
}

function rowText(row) {
	if (row.reason)
		return row.reason;
	if (row.verdict === 'identical')
		return 'bit for bit';
	if (!row.differing)
		return 'not measured: only digests or printed text differ';
	return [counted(row.differing, 'element'), row.nonfinite && 'NaN or infinity changed',
		row.ulp > 0 && `up to ${rounded(row.ulp)} ULP`,
		row.ofPeak > 0 && ofPeak(row.ofPeak)].filter(Boolean).join(', ');
}

// "program 3 (blur, sobel)". A replay has the programs of the recording, which is side 0.
function programText(program, side = 0) {
	const kernels = report.audits[side]?.builds.find(build => build.program === program)?.kernels;

	return `program ${program}${kernels?.length ? ` (${clipped(kernels.join(', '), 60)})` : ''}`;
}

// The launch that the page is showing, and the functions to call when that changes.
const selectedLaunch = {
	launch: undefined,
	listeners: [],
	set(launch) {
		this.launch = launch;
		this.listeners.forEach(listener => listener(launch));
	},
};

function launchLink(launch, label = `launch ${launch}`) {
	return el('a.launch', {href: `#launch-${launch}`, click: () => showLaunch(launch)}, label);
}

function showLaunch(launch) {
	const target = document.getElementById('launch');

	selectedLaunch.set(launch);
	target.scrollIntoView();
	target.focus({preventScroll: true});
}

const cutNote = (...parts) => parts.some(part => report.cut.includes(part)) &&
	el('p.small.skipped', el('span.tag', 'cut'),
		'Some of this was left out to keep the page under 10 MB.');
