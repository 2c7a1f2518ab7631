// Building elements. Text only ever becomes text nodes: nothing here parses markup.

// Control characters, and those that change the direction of writing.
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const ROWS_AT_ONCE = 12;

function visible(text) {
	return String(text).replace(/\r(?=\n|$)/g, '').replace(INVISIBLE, character =>
		`\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

// Children are nodes, texts, numbers or lists of them. False, null and undefined are left out.
function add(parent, ...children) {
	for (const child of children.flat(Infinity))
		if (child !== false && child !== null && child !== undefined)
			parent.append(child instanceof Node ? child : visible(child));
	return parent;
}

// el('p.dim.small', 'text'); a plain object before the children sets attributes and listeners.
function el(name, ...children) {
	const [tag, ...classes] = name.split('.');
	const element = document.createElement(tag);

	element.classList.add(...classes);
	if (children[0]?.constructor === Object)
		for (const [key, value] of Object.entries(children.shift()))
			if (typeof value === 'function')
				element.addEventListener(key, value);
			else
				element.setAttribute(key, visible(value));
	return add(element, children);
}

function fill(element, ...children) {
	element.replaceChildren();
	return add(element, children);
}

const code = text => el('code', text);
// Code that is not broken at the hyphens of its options.
const words = text => el('code', joined(text.split(' ').map(word => el('span.word', word)), ' '));
const list = items => items.length > 0 && el('ul', items.map(item => el('li', item)));
const block = text => el('pre', {tabindex: 0}, text);
const sectionLink = (id, ...text) => el('a', {href: `#${id}`}, text);
const button = (label, click) => el('button', {type: 'button', click}, label);
const joined = (items, separator) => items.map((item, i) => [i > 0 && separator, item]);

// Pairs of a label and a content. Those without content are left out.
function facts(pairs) {
	return el('dl', pairs.filter(pair => pair[1]).map(([label, content], i, kept) =>
		[label !== kept[i - 1]?.[0] && el('dt', label), el('dd', content)]));
}

// Adds the first few of `items` to `parent`, and returns a button that adds more.
function showMoreButton(parent, items, build, first = ROWS_AT_ONCE) {
	let shown = 0;
	const more = button('', () => show(20 * ROWS_AT_ONCE));

	function show(count) {
		add(parent, items.slice(shown, shown + count).map(build));
		shown += count;
		fill(more, `Show more (${grouped(items.length - shown)} left)`);
		more.hidden = shown >= items.length;
	}
	show(first);
	return more;
}

// A heading that starts with '#' marks a column of numbers. `cells` turns an item into a row.
function table(headings, items, cells, name = 'table') {
	const kind = i => headings[i].startsWith('#') ? '.number' : '';
	const body = el('tbody');
	const more = showMoreButton(body, items, item =>
		el('tr', cells(item).map((cell, i) => el(`td${kind(i)}`, cell))));

	return el('div.scroll', el(name, el('thead', el('tr', headings.map((heading, i) =>
		el(`th${kind(i)}`, {scope: 'col'}, heading.replace('#', ''))))), body), more);
}

// A <details> element whose content is built when it is first opened.
function folded(summary, build, isOpen = false) {
	const details = el('details.item', el('summary', summary));
	const complete = () => details.children.length === 1 && add(details, build());

	details.addEventListener('toggle', complete);
	details.open = isOpen;
	if (isOpen)
		complete();
	return details;
}

// Like table(), for items that are each an element.
function stack(items, build) {
	const parent = el('div');

	return [parent, showMoreButton(parent, items, build)];
}

function patchBlock(text) {
	const kinds = {'+': '.added', '-': '.removed', '@': '.dim'};

	return block(text.trimEnd().split('\n').map((line, i) =>
		el(`span${i < 2 && /^(---|\+\+\+) /.test(line) ? '.dim' : kinds[line[0]] ?? ''}`, line || ' ')));
}

// Adds a section to the page, and a link to it.
function section(id, title, ...children) {
	const element = el('section', {id}, el('h2', title), children);

	add(document.querySelector('nav'), sectionLink(id, title));
	add(document.querySelector('main'), element);
	return element;
}
