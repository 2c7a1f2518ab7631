// The flags of each build, and what tools, drivers or the replay changed.

const flagsText = flags => flags ? code(flags) : el('span.dim', 'none');

// Lists each change once, with the number of builds that it was made to.
function changeTable(builds, kinds) {
	const changes = new Map();

	for (const build of builds)
		for (const [verb, listOf] of Object.entries(kinds))
			for (const change of listOf(build) ?? []) {
				const key = JSON.stringify([verb, change.flag, change.by]);

				if (!changes.has(key))
					changes.set(key, {...change, verb: change.moved ? 'moved' : verb, builds: 0});
				changes.get(key).builds += build.builds.length;
			}
	return changes.size > 0 && table(['Change', 'Flag', 'By', '#Builds', 'The flag'],
		[...changes.values()], change => [el('b', change.verb), code(change.flag), change.by,
			grouped(change.builds), change.ignored ? 'is ignored by this driver' : change.meaning]);
}

function sourceChanges(builds, changeOf) {
	return stack(builds.filter(changeOf), build => {
		const change = changeOf(build);

		return folded(`The source of program ${build.program} was changed by ${change.by}`, () =>
			change.diff ? patchBlock(change.diff)
				: el('p', `The driver got other code: ${change.replaced_by ?? build.form}.`));
	});
}

function buildTable(builds) {
	return table(['Program', 'Kernels', 'Asked for', 'Took effect'], builds, build => [
		`${build.program}, ${build.step} from ${build.form}`,
		code(build.kernels.slice(0, 6).join(', ') + (build.kernels.length > 6 ? ', …' : '')),
		flagsText(build.requested),
		build.effective === build.requested ? 'the same' : flagsText(build.effective)]);
}

function auditView(audit, side) {
	const unseen = Object.entries(audit.levels).filter(([, level]) => !level.observed);

	return [el('h3', report.mode === 'diff' ? `In ${sideNames[side]}` : 'In the recording'),
		el('p', audit.changed ? "These were changed behind the application's back:"
			: audit.complete ? 'No tool or driver changed a flag, a source or a queue.'
			: 'No change by a tool or a driver was seen, but not all could be observed.'),
		changeTable(audit.builds, {added: build => build.injected, removed: build => build.removed}),
		sourceChanges(audit.builds, build => build.source),
		list([...audit.queues.map(change => `${change.by} turned ${change.added ? 'on' : 'off'} ` +
				`${change.property} in ${counted(change.queues.length, 'queue')}: ${change.meaning}.`),
			...audit.settings.map(setting =>
				[code(`${setting.name}=${setting.value}`), ` ${withFullStop(setting.meaning)}`]),
			...unseen.map(([name, level]) => [code(name), `: ${withFullStop(level.text)}`])]),
		folded(`The flags of ${counted(audit.builds.length, 'distinct build')}`,
			() => buildTable(audit.builds))];
}

// For the top of the page: one line for each tool or variable that changed something.
function injectionTexts(audit, side) {
	const changesBy = new Map();
	const note = (by, text) => changesBy.set(by, (changesBy.get(by) ?? new Set()).add(text));

	for (const build of audit.builds) {
		build.injected.forEach(change =>
			note(change.by, `${change.moved ? 'moved' : 'added'} ${change.flag}`));
		build.removed.forEach(change => note(change.by, `removed ${change.flag}`));
		if (build.source)
			note(build.source.by, 'changed the source');
	}
	for (const change of audit.queues)
		note(change.by, `turned ${change.added ? 'on' : 'off'} ${change.property}`);
	return [...changesBy].map(([by, own]) => `in ${report.mode === 'diff' ? sideNames[side]
		: 'the recording'}, ${by} ${[...own].join(', ')}`);
}

function baselineView({baseline, builds, complete}) {
	const lone = (side, count) => count > 0 && `Only ${side} has ${counted(count, 'distinct build')}.`;

	return [el('h3', 'B against A'),
		!baseline.differs && el('p', complete && baseline.complete
			? 'The builds and the settings of the two runs are the same.'
			: 'No difference in builds or settings was seen, but not all could be observed.'),
		changeTable(builds, {'only in B': build => build.baseline?.added,
			'only in A': build => build.baseline?.removed}),
		sourceChanges(builds, build => build.baseline?.source),
		list([lone('A', baseline.unpaired.length),
			lone('B', builds.filter(build => !build.baseline).length),
			...new Set(builds.flatMap(build => build.baseline?.changed_files ?? [])
				.map(file => `The included file ${file} differs.`))].filter(Boolean)),
		baseline.differences.length > 0 && table(['What', 'A', 'B'], baseline.differences, each =>
			[[each.subject, each.meaning && el('div.dim', each.meaning)], each.baseline ?? 'none',
				each.value ?? 'none'])];
}

// Programs whose flags changed alike share a line.
function replayChanges(programs) {
	const groups = new Map();
	const without = (own, other) => {
		const others = new Set(other?.split(' '));

		return own?.split(' ').filter(word => !others.has(word)).join(' ');
	};

	for (const {program, recorded, replayed} of programs.filter(p => p.recorded !== p.replayed)) {
		const change = [without(replayed, recorded), without(recorded, replayed)];
		const key = JSON.stringify(change);

		if (!groups.has(key))
			groups.set(key, {change, programs: new Set()});
		groups.get(key).programs.add(program);
	}
	return [...groups.values()];
}

// The replay's changes in a few words, to be appended to the name of its device.
function replayChangeText(programs) {
	const changes = replayChanges(programs).map(group => group.change);
	const flags = side => clipped([...new Set(changes.flatMap(change =>
		change[side]?.split(' ') ?? []))].join(' ').trim(), 120);

	return [flags(0) && [', with ', words(flags(0))], flags(1) && [', without ', words(flags(1))],
		changes.some(change => !change[0] && !change[1]) && ', with flags repeated or reordered',
		programs.some(program => program.edit) && ', with another source'].filter(Boolean);
}

function replayView(programs) {
	const changes = replayChanges(programs);

	return [el('h3', 'In the replay'),
		changes.length === 0 ? el('p', 'No program was built with other flags than were recorded.')
			: [table(['Added', 'Dropped', 'Programs'], changes, group =>
				[...group.change.map(flagsText), [...group.programs].join(', ')]),
			folded("Each program's flags", () => table(['Program', 'Flags'], programs, each =>
				[`${each.program}, ${each.step} from ${each.form}`, flagsText(each.replayed)]))],
		stack(programs.filter(program => program.edit), program =>
			folded(`Program ${program.program} was built from another source`,
				() => patchBlock(program.edit)))];
}

function showAudit() {
	const second = report.audits[1];

	section('audit', 'Flags', report.mode === 'diff' ? second && baselineView(second)
		: replayView(report.programs), report.audits.map(auditView), cutNote('audits', 'programs'));
}
