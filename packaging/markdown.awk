# The parts of a help as a section of docs/commands.md; see help.awk.

function escaped(line) {
	gsub(/[*|<_]/, "\\\\&", line)
	return line
}

function put_block(block) {
	print "\n" block
	in_table = 0
}

function put_start(usage) {
	if (command == "")
		print "# Command reference\n\n`make reference` makes this page from each command's `--help`."
	else
		put_block("## " command)
	put_block("```\n" usage "\n```")
}

function put_heading(title) {
	heading = title
	in_table = 0
}

function put_paragraph(words) {
	put_block(escaped(words))
}

function put_row(name, words) {
	if (!in_table) {
		put_block("| " (heading != "" ? escaped(heading) : name ~ /^-/ ? "Option" : "Value") \
			  " | |\n|---|---|")
		is_index = heading == "Commands"
	}
	in_table = 1
	heading = ""
	gsub(/\|/, "\\|", name)
	print "| " (is_index ? "[`" name "`](#" name ")" : "`" name "`") " | " escaped(words) " |"
}

function put_end(lines) {
	put_block("```\n" lines "```")
}
