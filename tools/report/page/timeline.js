// All launches along one axis: a lane for each verdict, and below that the error.

const MEASURES = {
	ofPeak: 'error as a part of the peak',
	ulp: 'error in ULP',
	differing: 'elements that differ',
};
const LANE = 22, PLOT = 170, AXIS = 26, LEFT = 96, RIGHT = 26, NARROWEST = 8;

const lanes = WORST_FIRST.filter(verdict => report.summary[verdict]);
const hasErrors = report.summary.diverged + report.summary.close > 0;
const run = {first: rows[0].launch, last: rows.at(-1).launch};
const view = {...run, measure: 'ofPeak'};

const viewSize = () => view.last - view.first + 1;
const visibleRows = () => rows.slice(rowIndex(view.first), rowIndex(view.last + 1));
// The left edge of a launch, or with a fraction a place inside it.
const xOf = (launch, width) => LEFT + (launch - view.first) / viewSize() * (width - LEFT - RIGHT);

function drawLanes(pen, width, shown) {
	const each = xOf(view.first + 1, width) - LEFT;
	const mark = each >= 5 ? each - 1 : Math.max(2, Math.ceil(each));

	lanes.forEach((verdict, lane) => {
		let drawn;

		label(pen, `${SIGNS[verdict]} ${verdict}`, LEFT - 8, 6 + (lane + 0.5) * LANE, 'right', verdict);
		pen.fillStyle = colour('sunk');
		pen.fillRect(LEFT, 8 + lane * LANE, width - LEFT - RIGHT, LANE - 4);
		pen.fillStyle = colour(verdict);
		for (const row of shown) {
			const x = each >= 5 ? xOf(row.launch, width) : Math.floor(xOf(row.launch, width));

			if (row.verdict === verdict && x !== drawn) {
				pen.fillRect(x, 8 + lane * LANE, mark, LANE - 4);
				drawn = x;
			}
		}
	});
}

// A disc for a launch that diverged and a ring for a close one, once for each place on the screen.
function drawPoints(pen, points, x, y) {
	const radius = points.length > 2000 ? 1.5 : points.length > 200 ? 2.2 : 3.5;

	for (const verdict of ['close', 'diverged']) {
		const taken = new Set();

		pen.fillStyle = pen.strokeStyle = colour(verdict);
		pen.lineWidth = 1.5;
		for (const row of points) {
			const place = (x(row) >> 1) * 4096 + (y(row) >> 1);

			if (row.verdict !== verdict || taken.has(place))
				continue;
			taken.add(place);
			pen.beginPath();
			pen.arc(x(row), y(row), radius, 0, 2 * Math.PI);
			if (verdict === 'close')
				pen.stroke();
			else
				pen.fill();
		}
	}
}

// Differences without a measurable error, such as a new NaN, get a line above the scale.
function drawErrors(pen, width, shown, top) {
	const value = row => row[view.measure];
	const isOffScale = row => row.nonfinite || value(row) === 0 || value(row) >= 1e30;
	const measured = shown.filter(row => value(row) > 0 && value(row) < 1e30);
	const offScale = shown.filter(isOffScale);
	const area = {left: LEFT, right: width - RIGHT, top: top + (offScale.length ? 40 : 18),
		bottom: top + PLOT - 6};
	const x = row => xOf(row.launch + 0.5, width);

	if (offScale.length) {
		gridLine(pen, offScale.every(row => row.nonfinite) ? 'NaN, Inf' : 'off the scale', LEFT,
			area.right, top + 16);
		drawPoints(pen, offScale, x, () => top + 16);
	}
	if (!measured.length)
		return;

	const y = logAxis(pen, measured.reduce((least, row) => Math.min(least, value(row)), Infinity),
		measured.reduce((most, row) => Math.max(most, value(row)), 0), area);
	drawPoints(pen, measured, x, row => y(value(row)));
}

function drawTimeline(pen, width) {
	const shown = visibleRows(), top = 8 + lanes.length * LANE;
	const bottom = top + (hasErrors ? PLOT : 0), x = xOf(selectedLaunch.launch + 0.5, width);

	drawLanes(pen, width, shown);
	if (hasErrors)
		drawErrors(pen, width, shown, top);
	label(pen, 'launch', LEFT - 24, bottom + 14);
	wholeAxis(pen, view.first, view.last, launch => xOf(launch + 0.5, width), bottom);
	if (selectedLaunch.launch >= view.first && selectedLaunch.launch <= view.last) {
		pen.fillStyle = colour('text');
		pen.fillRect(Math.floor(x), 0, 1, bottom);
		pen.fill(new Path2D(`M${Math.floor(x) - 4.5} 0h10l-5 7z`));
	}
}

// The launch under the pointer. Where several share a pixel, prefers one in the pointer's lane (or,
// below the lanes, one that is not identical), and then one with details.
function rowUnder(event) {
	const width = event.target.clientWidth, verdict = lanes[Math.floor((event.offsetY - 6) / LANE)];
	const at = x => view.first + (x - LEFT) / (width - LEFT - RIGHT) * viewSize();
	const exact = clamp(Math.floor(at(event.offsetX)), view.first, view.last);
	const reach = Math.floor(at(LEFT + 3) - view.first);
	const near = rows.slice(rowIndex(exact - reach), rowIndex(exact + reach + 1));
	const score = row => 2 * (verdict ? row.verdict === verdict : row.verdict !== 'identical') +
		detailsByLaunch.has(row.launch) - Math.abs(row.launch - exact) / (reach + 1);

	return near.reduce((best, row) => score(row) > score(best) ? row : best,
		near[0] ?? rows[Math.min(rowIndex(exact), rows.length - 1)]);
}

function setView(centre, size) {
	const kept = clamp(Math.round(size), NARROWEST, run.last - run.first + 1);

	view.first = Math.max(run.first, Math.min(Math.round(centre - kept / 2), run.last - kept + 1));
	view.last = Math.min(run.last, view.first + kept - 1);
}

// Selects the nearest launch in the given direction that passes the test.
function step(direction, passes = () => true) {
	let index = direction > 0 ? rowIndex(selectedLaunch.launch + 1) : rowIndex(selectedLaunch.launch) - 1;

	while (rows[index] && !passes(rows[index]))
		index += direction;
	if (rows[index])
		selectedLaunch.set(rows[index].launch);
}

const isNotIdentical = row => row.verdict !== 'identical';

function zoom(factor) {
	setView(selectedLaunch.launch, viewSize() / factor);
	selectedLaunch.set(selectedLaunch.launch);
}

const TIMELINE_KEYS = {
	ArrowLeft: () => step(-1),
	ArrowRight: () => step(1),
	PageUp: () => step(-1, isNotIdentical),
	PageDown: () => step(1, isNotIdentical),
	Home: () => selectedLaunch.set(run.first),
	End: () => selectedLaunch.set(run.last),
	'+': () => zoom(4),
	'-': () => zoom(1 / 4),
};

function timelineControls(canvas) {
	const number = el('input', {type: 'number', min: run.first, max: run.last, change: () =>
		selectedLaunch.set(clamp(Math.round(number.value), run.first, run.last))});
	const measure = el('select', {'aria-label': 'What the curve shows', change: () => {
		view.measure = measure.value;
		canvas.redraw();
	}}, Object.entries(MEASURES).map(([value, text]) => el('option', {value}, text)));

	selectedLaunch.listeners.push(launch => number.value = launch);
	return el('div.controls', hasErrors && measure, el('label', 'Launch ', number),
		report.summary.identical < report.summary.launches && [
			button('‹ Previous not identical', TIMELINE_KEYS.PageUp),
			button('Next not identical ›', TIMELINE_KEYS.PageDown)],
		viewSize() > 8 * NARROWEST && [button('Zoom in', TIMELINE_KEYS['+']),
			button('Zoom out', TIMELINE_KEYS['-'])]);
}

function showTimeline() {
	const readout = el('p.readout.small');
	const describe = row => fill(readout, row &&
		[`Launch ${row.launch}, `, code(clipped(row.kernel, 60)), ': ', badge(row.verdict),
			(row.reason || !row.differences) && `, ${clipped(rowText(row), 120)}`]);
	const canvas = chart(8 + lanes.length * LANE + (hasErrors ? PLOT : 0) + AXIS, {
		id: 'strip', tabindex: 0, role: 'slider', 'aria-label': 'Launches',
		'aria-valuemin': run.first, 'aria-valuemax': run.last,
		click: event => selectedLaunch.set(rowUnder(event).launch),
		pointermove: event => describe(rowUnder(event)),
		pointerleave: () => follow(selectedLaunch.launch),
		keydown: event => {
			if (!Object.hasOwn(TIMELINE_KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey)
				return;
			event.preventDefault();
			TIMELINE_KEYS[event.key]();
		},
	}, drawTimeline);

	function follow(launch) {
		const row = rows[rowIndex(launch)];

		if (launch < view.first || launch > view.last)
			setView(launch, viewSize());
		describe(row?.launch === launch ? row : launchAt(launch));
		canvas.setAttribute('aria-valuenow', launch);
		canvas.setAttribute('aria-valuetext', readout.textContent);
		canvas.redraw();
	}
	section('launches', 'Launches', timelineControls(canvas), canvas, readout,
		el('p.small.dim', 'Click a launch, or use ← →, Page Up and Down for those that are not ' +
			'identical, and + − to zoom. ',
			report.mode === 'replay' && 'Each launch starts from its recorded inputs, so its ' +
				'error is its own. ',
			report.mode === 'chain' && "Launches take the replay's own earlier results, so " +
				'errors add up. ',
			hasErrors && "The peak is the largest magnitude in the reference's array. ",
			report.per_interval > 1 && `Of each ${launchCount(report.per_interval)}, only the ` +
				'worst of each verdict is drawn.'),
		kernelTable(), cutNote('words', 'kernels'));
	selectedLaunch.listeners.push(follow);
}
