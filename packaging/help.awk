# Takes one --help apart. man.awk and markdown.awk define what becomes of the parts.
#
# A help is a usage line; paragraphs; headings, which end with a colon; rows, which are indented
# and have a term, a gap and a text; and examples, which are indented below their heading.

function flush_pending() {
	if (term != "")
		put_row(term, text)
	else if (text ~ /:$/ && text !~ /\. /)
		put_heading(substr(text, 1, length(text) - 1))
	else if (text != "")
		put_paragraph(text)
	term = text = ""
}

function trimmed(line) {
	sub(/^ +/, "", line)
	return line
}

NR == 1 {
	put_start(substr($0, length("Usage: ") + 1))
	next
}

/^Examples?:$/ {
	flush_pending()
	in_examples = 1
	next
}

in_examples {
	examples = examples substr($0, 3) "\n"
	next
}

/^$/ {
	flush_pending()
	next
}

/^ / && (/^  [^ ]/ || /^      --/) {
	flush_pending()
	row = trimmed($0)
	# A long term leaves room for only one space, and then ends with its capitals.
	if (!match(row, /  +/) && match(row, /[]A-Z] [a-z]/)) {
		RSTART++
		RLENGTH = 1
	}
	term = RSTART ? substr(row, 1, RSTART - 1) : row
	text = RSTART ? substr(row, RSTART + RLENGTH) : ""
	next
}

{
	if (term != "" && !/^ /)
		flush_pending()
	text = text (text == "" ? "" : " ") trimmed($0)
}

END {
	flush_pending()
	put_end(examples)
}
