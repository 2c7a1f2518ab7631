// What the compilers said.

function showLogs() {
	const warnings = log => log.text.match(/warning:/gi)?.length ?? 0;
	const logs = [...report.logs].sort((a, b) => b.failed - a.failed || !warnings(a) - !warnings(b));
	const sideOf = log => report.mode === 'diff' ? sideNames.indexOf(log.side) : 0;

	section('logs', 'Build logs',
		logs.length === 0 && el('p', 'Every build log is empty.'),
		stack(logs, log => folded([log.failed && el('span.tag.failed', 'failed'),
			`${capital(log.side)}: ${log.step} of ${programText(log.program, sideOf(log))}`,
			el('span.dim', `, ${counted(log.text.trimEnd().split('\n').length, 'line')}`,
				warnings(log) > 0 && `, ${counted(warnings(log), 'warning')}`)],
			() => block(log.text), log === logs[0] && (log.failed || warnings(log) > 0))),
		cutNote('logs'));
}
