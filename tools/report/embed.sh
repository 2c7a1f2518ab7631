#!/bin/sh
# embed.sh PAGE.html STYLE.css SCRIPT.js...
#
# Puts the style and the scripts into the page, and their hashes into its Content-Security-Policy.
# Prints the result as C.
set -eu

page=$1 style=$2
shift 2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# An element's text starts with the line break after its tag.
echo | cat - "$style" >"$work/style"
echo | cat - "$@" >"$work/script"

digest() {
	env printf "$(sha256sum <"$1" | cut -c -64 | sed 's/../\\x&/g')" | base64
}

sed -e "s|@STYLE_HASH@|$(digest "$work/style")|" -e "s|@SCRIPT_HASH@|$(digest "$work/script")|" \
	"$page" | while IFS= read -r line; do
	printf '%s\n' "$line"
	case $line in
	'<style>') cat "$style" ;;
	'<script type="module">') cat "$@" ;;
	esac
done >"$work/page"

echo '#include "tools/report/page.h"'
echo 'const unsigned char page_template[] = {'
od -A n -v -t u1 "$work/page" | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
