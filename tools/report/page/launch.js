// The details of the selected launch.

const SPECIALS = {
	new_nan: 'became NaN',
	new_inf: 'became infinite',
	lost_nan: 'ceased to be NaN',
	lost_inf: 'ceased to be infinite',
	nan_payloads: 'NaN with other bits',
};

// The fields that have a label in their C field list, as rows for facts().
const labelledRows = (owner, drawnElsewhere = []) => Object.entries(owner.labelled ?? {})
	.filter(([name]) => !drawnElsewhere.includes(name))
	.map(([, field]) => [capital(field.label), field.text]);

function histogramView(difference) {
	const buckets = difference.ulp_histogram.map((bucket, i, all) => {
		const from = i ? all[i - 1].up_to + 1 : 0;
		const range = bucket.up_to === null ? `over ${grouped(from - 1)}`
			: from === bucket.up_to ? from : `${grouped(from)}–${grouped(bucket.up_to)}`;

		return [i ? `${range} ULP` : 'other sign of zero', bucket.count];
	});
	const specials = Object.entries(SPECIALS).map(([key, text]) => [text, difference[key]]);
	const floats = [...buckets, ...specials].reduce((sum, [, count]) => sum + count, 0);
	const last = buckets.findLastIndex(([, count]) => count);
	const bars = [...buckets.filter(([, count], i) => count || (i && i < last)),
		...[...specials, ['not floats', difference.differing_values - floats]]
			.filter(([, count]) => count)];
	const most = Math.max(...bars.map(([, count]) => count));

	return floats > 0 && el('div', el('h4', 'How far apart the values are'),
		el(`table.histogram.tight.${difference.verdict}`, el('tbody', bars.map(([text, count]) => {
			const bar = el('div.bar');

			bar.style.width = count ? `max(2px, ${100 * count / most}%)` : 0;
			return el('tr', el('td', text), el('td.number', grouped(count)), el('td', bar));
		}))));
}

function numbersView(difference) {
	const {differing_values: values, members} = difference;

	return el('div', el('h4', 'In numbers'), facts([
		['Type', [code(difference.type), difference.guessed && ', which is a guess; --type sets it']],
		['Differing', `${grouped(values)} of ${counted(difference.values, 'value')} ` +
			`(${share(values, difference.values)})`],
		['Not tolerated', difference.beyond_tolerance < values &&
			counted(difference.beyond_tolerance, 'value')],
		['No tolerance', difference.withheld > 0 && `${difference.type_doubt}; --type confirms the type`],
		['First', `element ${grouped(difference.first_index)}${difference.first.path}`],
		['Largest', difference.max_ulp > 0 && `${rounded(difference.max_abs)} absolute, ` +
			`${rounded(difference.max_rel)} relative, ${rounded(difference.max_ulp)} ULP`],
		['Peak', rounded(difference.peak)],
		['Flushed', difference.flushed > 0 && counted(difference.flushed, 'denormal')],
		...labelledRows(difference, [...Object.keys(SPECIALS), 'zero_signs', 'flushed']),
		['Members', members.length > 0 && joined(members.slice(0, 16).map(member =>
			[code(member.path), ` ${grouped(member.differing)}`]), ', ')],
		['Also passed as', difference.aliases.map(index => `argument ${index}`).join(', ')],
	]));
}

function worstView(values, names) {
	const both = (value, bits) => [code(value), ' ', el('code.dim.bits', bits)];

	return values?.length > 0 && [el('h4', 'The worst values'),
		table(['Element', ...names.map(capital), '#Difference', '#ULP'], values, value => [
			[value.at ? `(${value.at.join(', ')})` : grouped(value.index), code(value.path)],
			both(value.reference, value.reference_hex), both(value.other, value.other_hex),
			'gap' in value && rounded(value.gap), value.steps !== null && grouped(value.steps),
		], 'table.tight')];
}

function differenceView(details, index) {
	const difference = details.differences[index], map = details.maps?.[index];
	const names = difference.expected ? ['expected', details.compared_side ?? sideNames[1]] : sideNames;

	if (difference.text)
		return table(['Side', '#Lines', '#Only on this side', 'The first of those'],
			[difference.text.reference, difference.text.other], side =>
				[capital(names[+(side === difference.text.other)]), grouped(side.lines),
					grouped(side.lone_lines), side.first !== null && code(side.first)]);
	if (difference.unmeasured)
		return [el('p', 'A light capture has only digests of these bytes. They differ in:'),
			table(['#From byte', '#Bytes'], difference.unmeasured, range =>
				[grouped(range.offset), grouped(range.size)])];
	if (!difference.differing)
		return el('p', `${counted(difference.differing_padding, 'byte')} of padding, which is no data.`);
	return [difference.expected && el('p', 'Compared with ', code(difference.expected), '.'),
		el('h4', 'Where the errors lie'),
		map ? heatmapView(map, names) : el('p.dim', details.maps
			? "Only a launch's four worst arguments get a map."
			: ['The page had no room for this map. ', onlyLaunchHint(details.launch)]),
		el('div.columns', histogramView(difference), numbersView(difference)),
		worstView(difference.worst_values, names)];
}

const onlyLaunchHint = launch => ['Run the command again with ', code(`--launches ${launch}`), '.'];

function detailsView(details) {
	return [facts([['Why', details.reason], ...details.facts.map(line => [line.label, line.text]),
			...labelledRows(details), ['Shown as', details.why.join('; ')]]),
		details.log && block(details.log),
		details.differences.map((difference, i) => folded(
			[badge(difference.verdict), ' ', el('b', argumentText(difference)),
				`: ${difference.severity}; ${extentText(difference)}`],
			() => differenceView(details, i), i === 0)),
		details.printed && [el('h4', 'The start of what the replay printed'), block(details.printed)]];
}

function rowView(row) {
	if (row.verdict === 'identical')
		return el('p', 'It left the same bits in memory on both sides.');

	const distance = details => Math.abs(details.launch - row.launch);
	const nearest = report.details.filter(details => details.kernel === row.kernel)
		.sort((a, b) => distance(a) - distance(b))[0];
	return [el('p', withFullStop(capital(rowText(row)))),
		el('p.dim', 'The page has no details of this launch. ', onlyLaunchHint(row.launch),
			nearest && [' The nearest of its kernel that has them is ', launchLink(nearest.launch), '.'])];
}

function showDetails() {
	const body = el('div');
	const element = section('launch', 'Details', body, detailsIndex(), cutNote('details'));

	element.tabIndex = -1;
	selectedLaunch.listeners.push(launch => {
		const known = launchAt(launch);

		fill(element.firstChild, `Launch ${launch}`,
			known && [', ', code(known.kernel), ' ', badge(known.verdict)]);
		fill(body, !known ? el('p', 'This launch is not on the page. ', onlyLaunchHint(launch))
			: known.differences ? detailsView(known) : rowView(known));
	});
}
