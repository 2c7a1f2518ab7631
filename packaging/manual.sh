#!/bin/sh
# Makes the man pages and the command reference from what the command says of itself.
# Usage: manual.sh CLDIVERGE man FOLDER | manual.sh CLDIVERGE markdown
set -eu
cldiverge=$1 format=$2 here=$(dirname "$0")
overview=$("$cldiverge" --help)
commands=$(printf '%s\n' "$overview" | sed -n '/^Commands:$/,/^$/s/^  //p')

# page COMMAND SUMMARY; the command is empty for the overview.
page() {
	"$cldiverge" ${1:+"$1"} --help |
		SUMMARY=$2 NAMES=$(printf '%s\n' "$commands" | cut -d' ' -f1) \
			awk -v command="$1" -v version="$("$cldiverge" --version)" \
			-f "$here/help.awk" -f "$here/$format.awk"
}

save() {
	if [ "$format" = man ]; then cat >"$folder/cldiverge${1:+-$1}.1"; else cat; fi
}

if [ "$format" = man ]; then
	folder=$3
	mkdir -p "$folder"
fi
page '' 'record and replay OpenCL kernels to find where results diverge' | save ''
printf '%s\n' "$commands" | while read -r command summary; do
	page "$command" "$summary" | save "$command"
done
