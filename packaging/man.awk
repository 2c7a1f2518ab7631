# The parts of a help as a man page; see help.awk.

function escaped(line,    result, i, letter) {
	for (i = 1; i <= length(line); i++) {
		letter = substr(line, i, 1)
		result = result (letter == "\\" ? "\\e" : letter == "-" ? "\\-" : \
				 letter == "'" ? "\\(aq" : letter == "`" ? "\\(ga" : letter)
	}
	return (line ~ /^\./ ? "\\&" : "") result
}

function section(title) {
	if (title != current)
		print ".SH " title
	current = title
}

function put_start(usage,    name) {
	name = "cldiverge" (command == "" ? "" : "-" command)
	print ".TH " escaped(toupper(name)) " 1 \"\" \"" version "\" \"User Commands\""
	print ".nh\n.ad l"
	section("NAME")
	print escaped(name " - " ENVIRON["SUMMARY"])
	section("SYNOPSIS")
	print "\\fB" escaped(substr(usage, 1, length(name))) "\\fR" \
	      escaped(substr(usage, length(name) + 1))
	section("DESCRIPTION")
}

# Which section it belongs to shows only in the row that follows.
function put_heading(title) {
	heading = title
}

function put_paragraph(words) {
	if (words ~ /^The exit status/ && current != "EXIT STATUS")
		section("EXIT STATUS")
	else
		print ".PP"
	print escaped(words)
}

function put_row(name, words) {
	if (name ~ /^-/ || heading == "Commands")
		section(heading == "Commands" ? "COMMANDS" : "OPTIONS")
	if (heading != "" && toupper(heading) != current)
		print ".SS \"" escaped(heading) "\""
	heading = ""
	print ".TP 10\n\\fB" escaped(name) "\\fR\n" escaped(words)
}

function put_end(lines,    names, count, i) {
	section("EXAMPLES")
	printf ".EX\n%s.EE\n", escaped(lines)
	section("SEE ALSO")
	count = command == "" ? split(ENVIRON["NAMES"], names) : 0
	for (i = 1; i <= count; i++)
		print ".BR \\%cldiverge\\-" names[i] " (1)" (i < count ? "," : "")
	if (!count)
		print ".BR cldiverge (1)"
	print ".PP\nThe manual, with walk-throughs, is in \\fIshare/doc/cldiverge\\fR under the prefix."
}
