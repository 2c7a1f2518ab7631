// Draws where the errors lie in an argument. heatmap_json.h defines the bytes of a map.

const LEVEL_OF_BITS = 254, LEVEL_OF_NONFINITE = 255, NOT_FINITE = 255, BRIGHTEST = 254;
// The ramp grows steadily lighter, so it needs no colour vision. Its background is always black.
const RAMP = [[106, 61, 190], [204, 71, 120], [248, 149, 64], [250, 224, 60]];
const EQUAL = [12, 12, 16], BITS = [70, 82, 92], WHITE = [255, 255, 255], NO_NUMBER = [255, 0, 200];
const SHAPES = {
	image: 'The rows are those of the image',
	range: "The rows are those of the launch's range",
	guess: "The rows are a guess from the launch's range and arguments",
};

const bytesOf = text => Uint8Array.from(atob(text), character => character.charCodeAt(0));
const errorOf = level => 10 ** ((level - 217) / 12);
const isMeasured = level => level > 0 && level < LEVEL_OF_BITS;

function levelText(level) {
	if (isMeasured(level))
		return `about ${ofPeak(errorOf(level), 1)}`;
	if (level === LEVEL_OF_NONFINITE)
		return 'NaN or infinity changed';
	return level === LEVEL_OF_BITS ? 'only bits differ' : 'equal';
}

function unpacked(map) {
	const errors = bytesOf(map.errors), measured = errors.filter(isMeasured);

	return {...map, errors, sides: [map.reference, map.other ?? map.reference].map(bytesOf),
		least: measured.reduce((a, b) => Math.min(a, b), LEVEL_OF_BITS),
		most: measured.reduce((a, b) => Math.max(a, b), 0)};
}

function rampAt(fraction) {
	const place = fraction * (RAMP.length - 1), i = Math.min(Math.floor(place), RAMP.length - 2);

	return RAMP[i].map((value, c) => value + (RAMP[i + 1][c] - value) * (place - i));
}

function bitmap(name, columns, lines, colourAt, attributes = {'aria-hidden': true}) {
	const canvas = el(name, {width: columns, height: lines, ...attributes});
	const image = new ImageData(columns, lines);

	image.data.fill(255);
	for (let i = 0; i < columns * lines; i++)
		image.data.set(colourAt(i), 4 * i);
	canvas.getContext('2d').putImageData(image, 0, 0);
	return canvas;
}

function errorColour(map, level) {
	if (!level)
		return EQUAL;
	if (!isMeasured(level))
		return level === LEVEL_OF_BITS ? BITS : WHITE;
	return rampAt(map.most > map.least ? (level - map.least) / (map.most - map.least) : 1);
}

// Values that are not finite are chequered, so that they stand out in greyscale too.
function valueColour(map, shades, cell) {
	const own = shades.subarray(cell * map.channels, (cell + 1) * map.channels);

	if (own.includes(NOT_FINITE))
		return (cell % map.columns + Math.floor(cell / map.columns)) % 2 ? NO_NUMBER : WHITE;
	return map.channels === 1 ? [own[0], own[0], own[0]] : own;
}

function imageLegend(map) {
	const swatch = (rgb, text) => [bitmap('canvas', 1, 1, () => rgb), text];

	return el('div.legend.small',
		map.most > map.least && [`about ${rounded(errorOf(map.least), 1)}`,
			bitmap('canvas.ramp', 64, 1, i => rampAt(i / 63)), levelText(map.most)],
		map.most === map.least && swatch(rampAt(1), levelText(map.most)),
		[0, LEVEL_OF_BITS, LEVEL_OF_NONFINITE].filter(level => map.errors.includes(level))
			.map(level => swatch(errorColour(map, level), levelText(level))),
		map.sides.some(shades => shades.includes(NOT_FINITE)) &&
			swatch(NO_NUMBER, 'chequered: not a finite number'));
}

function imagesView(map, names) {
	const readout = el('p.readout.small');
	const pointermove = event => {
		const part = (offset, size, count) => clamp(Math.floor(offset / size * count), 0, count - 1);
		const x = part(event.offsetX, event.target.clientWidth, map.columns);
		const y = part(event.offsetY, event.target.clientHeight, map.rows);

		fill(readout, `At (${x * map.cell_width}, ${y * map.cell_height}): `,
			levelText(map.errors[y * map.columns + x]));
	};
	const figure = (caption, colourAt) => {
		const canvas = bitmap('canvas', map.columns, map.rows, colourAt,
			{role: 'img', 'aria-label': caption, pointermove});

		canvas.style.aspectRatio = clamp(map.width / map.height, 0.6, 6);
		return el('figure', el('figcaption', caption), canvas);
	};

	return [el('div.images',
			map.sides.map((shades, side) =>
				figure(capital(names[side]), cell => valueColour(map, shades, cell))),
			figure('Difference', cell => errorColour(map, map.errors[cell]))),
		imageLegend(map),
		el('p.small.dim', `${grouped(map.width)} × ${grouped(map.height)} elements. `,
			`${SHAPES[map.shape]}. Black is ${rounded(map.low)} and white ${rounded(map.high)}`,
			map.channels > 1 && ', with three components as red, green and blue', '. ',
			map.cell_width * map.cell_height > 1 &&
				`Each dot is the worst of ${map.cell_width} × ${map.cell_height} elements.`),
		readout];
}

// The reference is a wide pale line, and the other side a thin one on top of it.
function drawValues(pen, map, x, {left, right, top, bottom}) {
	gridLine(pen, rounded(map.high), left, right, top);
	gridLine(pen, rounded(map.low), left, right, bottom);
	pen.lineJoin = pen.lineCap = 'round';
	map.sides.forEach((shades, side) => {
		Object.assign(pen, {strokeStyle: colour(side ? 'text' : 'close'), lineWidth: side ? 1 : 4,
			globalAlpha: side ? 1 : 0.45});
		pen.beginPath();
		shades.forEach((shade, i) => {
			const y = bottom - shade / BRIGHTEST * (bottom - top);

			if (shade === NOT_FINITE)
				return;
			if (!i || shades[i - 1] === NOT_FINITE)
				pen.moveTo(x(i + 0.5) - 1, y);
			pen.lineTo(x(i + 0.5), y);
		});
		pen.stroke();
	});
}

function drawLine(pen, width, map) {
	const sides = {left: LEFT - 24, right: width - RIGHT}, top = 128, bottom = 220;
	const x = cell => sides.left + cell / map.columns * (sides.right - sides.left);
	const each = x(1) - x(0), bar = clamp(each - 1, Math.min(each, 3) + 0.5, 24);

	drawValues(pen, map, x, {...sides, top: 10, bottom: 86});
	if (map.errors.includes(LEVEL_OF_NONFINITE))
		gridLine(pen, 'NaN, Inf', sides.left, sides.right, top - 18);

	const y = map.most && logAxis(pen, errorOf(map.least - 1), errorOf(map.most), {...sides, top, bottom});
	pen.fillStyle = colour('diverged');
	map.errors.forEach((level, i) => {
		const height = isMeasured(level) ? Math.max(2, bottom - y(errorOf(level))) : 2;

		if (level === LEVEL_OF_NONFINITE)
			pen.fillRect(x(i + 0.5) - bar / 2, top - 23, bar, 10);
		else if (level)
			pen.fillRect(x(i + 0.5) - bar / 2, bottom - height, bar, height);
	});
	label(pen, 'element', sides.left - 16, bottom + 15);
	wholeAxis(pen, 0, map.width - 1, index => x((index + 0.5) / map.cell_width), bottom + 1);
}

function lineView(map, names) {
	return el('figure',
		chart(246, {role: 'img', 'aria-label': 'Values and errors along the array'},
			(pen, width) => drawLine(pen, width, map)),
		el('figcaption', `Above, the values: ${names[0]} as a wide line and ${names[1]} as a thin ` +
			'one. Below, the error as a part of the peak. ',
			map.cell_width > 1 && `Each step is the worst of ${grouped(map.cell_width)} elements.`));
}

function heatmapView(packed, names) {
	const map = unpacked(packed);

	return map.shape === 'line' ? lineView(map, names) : imagesView(map, names);
}
