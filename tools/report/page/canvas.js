// Charts that follow the page's width and its colour scheme.

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const darkScheme = matchMedia('(prefers-color-scheme: dark)');

darkScheme.addEventListener('change', () =>
	document.querySelectorAll('canvas').forEach(canvas => canvas.redraw?.()));

// `draw` gets a pen and the width in CSS pixels. Calling redraw() on the result runs it again.
function chart(height, attributes, draw) {
	const canvas = el('canvas', attributes);

	canvas.style.height = `${height}px`;
	canvas.redraw = () => {
		const pen = canvas.getContext('2d'), width = canvas.clientWidth;

		canvas.width = width * devicePixelRatio;
		canvas.height = height * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
		pen.textBaseline = 'middle';
		if (width)
			draw(pen, width);
	};
	new ResizeObserver(canvas.redraw).observe(canvas);
	return canvas;
}

function label(pen, text, x, y, align = 'right', tone = 'dim') {
	pen.fillStyle = colour(tone);
	pen.textAlign = align;
	pen.fillText(text, x, y);
}

function gridLine(pen, text, left, right, y) {
	pen.fillStyle = colour('line');
	pen.fillRect(left, Math.round(y), right - left, 1);
	label(pen, text, left - 8, y);
}

// Whole decades around two positive numbers, drawn from `bottom` up to `top`. Returns the scale.
function logAxis(pen, least, most, {left, right, top, bottom}) {
	const low = Math.floor(Math.log10(least));
	const decades = Math.max(1, Math.ceil(Math.log10(most)) - low);
	const step = Math.ceil(decades / Math.floor((bottom - top) / 24));
	const span = Math.ceil(decades / step) * step;
	const y = value => bottom - (Math.log10(value) - low) / span * (bottom - top);

	for (let decade = low; decade <= low + span; decade += step)
		gridLine(pen, rounded(10 ** decade, 1), left, right, y(10 ** decade));
	return y;
}

// Round whole numbers from `first` to `last`, each at x(number).
function wholeAxis(pen, first, last, x, y) {
	const rough = Math.max(1, (last - first) / Math.max(1, (x(last) - x(first)) / 90));
	const power = 10 ** Math.floor(Math.log10(rough));
	const step = power * [1, 2, 5, 10].find(factor => power * factor >= rough);
	const start = Math.ceil(first / step);

	for (let i = 0; i <= (last - start * step) / step; i++) {
		const tick = (start + i) * step;

		label(pen, grouped(tick), x(tick), y + 14, 'center');
		pen.fillRect(Math.floor(x(tick)), y, 1, 4);
	}
}
