// Kernel source, with the lines that findings point to.

const LINES_AT_ONCE = 400, LONGEST_LINE = 2000, CONTEXT = 2;

function linesOf(listing) {
	return listing.lines ??= listing.text.replace(/\n$/, '').split('\n');
}

// A listing has the text as it was passed, whereas a finding's own line follows #line.
const listedLine = finding => finding.source.line;

// A line is marked only if it has the text that the finding quotes. With an edited source it may not.
function isMarkable(finding) {
	const listing = report.listings[finding.source?.listing];
	const line = listing && linesOf(listing)[listedLine(finding) - listing.first_line];

	return Boolean(line?.includes((finding.place.text ?? '').trim().slice(0, 40)));
}

const findingsIn = index => report.findings.filter(finding =>
	finding.source?.listing === index && isMarkable(finding));

// Lines `from` to `to` of a listing. The lines of `span` get a bar beside them.
function linesView(index, from, to, findings, span) {
	const listing = report.listings[index], start = Math.max(from, listing.first_line);
	const lines = linesOf(listing).slice(start - listing.first_line, to - listing.first_line + 1);

	return el('div.listing', {tabindex: 0, role: 'region', 'aria-label': 'Source'},
		lines.map((text, i) => {
			const number = start + i, own = findings.filter(finding => listedLine(finding) === number);
			const kind = own.length ? '.finding-line'
				: number >= span?.line && number <= span.last_line ? '.inside' : '';

			return [el(`div${kind}`, {'data-line': number},
					clipped(text, LONGEST_LINE)),
				span && own.map(finding => el('div.finding-note',
					`↑ ${causeName(finding)} in ${finding.kernel}: ${finding.verdict}`))];
		}));
}

function excerptView(finding) {
	if (!isMarkable(finding))
		return finding.place.text && block(finding.place.text);
	return [linesView(finding.source.listing, listedLine(finding) - CONTEXT, listedLine(finding) + CONTEXT, [finding]),
		el('a.small', {href: '#source', click: () => sourcePane.set(finding.source)},
			'See it in the whole source')];
}

const sourcePane = {
	picker: el('select', {'aria-label': 'Source text', change: event =>
		sourcePane.set({listing: Number(event.target.value), line: 0, last_line: 0})}),
	body: el('div'),

	// `from` is the first line to show; by default it is a little before the span.
	set(span, from) {
		const listing = report.listings[span.listing], findings = findingsIn(span.listing);
		const marked = findings.map(listedLine).find(line => line >= span.line && line <= span.last_line);
		const focus = marked ?? span.line, last = listing.first_line + linesOf(listing).length - 1;
		const start = Math.max(listing.first_line,
			Math.min(from ?? focus - LINES_AT_ONCE / 4, last - LINES_AT_ONCE + 1));
		const end = Math.min(last, start + LINES_AT_ONCE - 1);
		const lines = linesView(span.listing, start, end, findings, span);
		const turn = (text, to) => button(text, () => {
			this.set(span, to);
			this.body.querySelector('.listing').focus();
		});

		this.picker.value = span.listing;
		fill(this.body, lines, el('div.controls.small.dim', `Lines ${start}–${end}`,
			listing.whole ? ` of ${last}` : '; the text is too long to be here in full',
			start > listing.first_line && turn('Earlier lines', start - LINES_AT_ONCE),
			end < last && turn('Later lines', end + 1)));
		if (from === undefined)
			lines.scrollTop = (lines.querySelector(`[data-line="${focus}"]`)?.offsetTop ?? 0) -
				(marked ? 160 : 40);
	},
};

// Scrolls the source to a finding in the selected launch's kernel, or else to that kernel.
function followSource(launch) {
	const kernel = launchAt(launch)?.kernel;
	const own = detailsByLaunch.get(launch) ?? report.details.find(each => each.kernel === kernel);
	const finding = report.findings.find(each => each.kernel === kernel && isMarkable(each));
	const isInside = finding && own?.source?.listing === finding.source.listing &&
		listedLine(finding) >= own.source.line && listedLine(finding) <= own.source.last_line;
	const span = finding && !isInside ? finding.source : own?.source;

	if (report.listings[span?.listing])
		sourcePane.set(span);
}

function showSource() {
	const first = report.listings.findIndex(Boolean);
	const lost = report.listings.filter(listing => !listing).length;

	if (!report.details.length && first < 0)
		return;
	add(sourcePane.picker, report.listings.map((listing, value) => listing &&
		el('option', {value}, programText(listing.program), listing.file && `, ${listing.file}`,
			findingsIn(value).length > 0 && ` (${counted(findingsIn(value).length, 'finding')})`)));
	section('source', 'Source', first < 0 ? el('p', 'The capture has no source for these kernels.')
		: [el('div.controls', sourcePane.picker, el('span.small.dim',
			report.mode === 'diff' ? 'As A built it.' : 'As it was recorded.',
			' A bar marks the kernel of the chosen launch', report.findings.some(isMarkable) &&
			', and ▶ the line of a finding', '.')), sourcePane.body],
		lost > 0 && el('p.small', `The page had no room for ${counted(lost, 'more text')}.`));
	if (first >= 0)
		sourcePane.set({listing: first, line: 0, last_line: 0});
	selectedLaunch.listeners.push(followSource);
}
