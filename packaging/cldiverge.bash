# shellcheck shell=bash
# Completion for cldiverge. It reads the command's own help, so it knows every option.

# _cldiverge_terms COMMAND [SUBCOMMAND] prints each option with its value: "--output FILE".
_cldiverge_terms() {
	"$@" --help 2>/dev/null | sed -En \
		's/^( {2}| {6})((-[a-z]), )?(--[a-z0-9-]+)( [^ ]+)? .*/\4\5\n\3\5/p'
}

_cldiverge_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current")
}

# Returns 1 unless the word before is an option that takes a value.
_cldiverge_value() {
	local value
	value=$(awk -v option="$1" '$1 == option { print $2; exit }' <<<"$terms")
	case $value in
	'') return 1 ;;
	*FILE* | *PATH* | *.*) compopt -o default 2>/dev/null ;;
	*[A-Z]*) ;;
	*) _cldiverge_offer "${value//|/ }" ;;
	esac
	return 0
}

# After `record` and its options comes a command line of its own. Returns 1 until then.
_cldiverge_recorded() {
	local at
	for ((at = 2; at < COMP_CWORD; at++)); do
		case ${COMP_WORDS[at]} in
		--) at=$((at + 1)) && break ;;
		=) at=$((at + 1)) ;;
		-*) [[ ${COMP_WORDS[at + 1]} != = && $terms == *$'\n'"${COMP_WORDS[at]} "* ]] &&
			at=$((at + 1)) ;;
		*) break ;;
		esac
	done
	((at < COMP_CWORD)) || [[ $at == "$COMP_CWORD" && $current != [-=]* ]] || return 1
	if declare -F _command_offset >/dev/null; then
		_command_offset "$at"
	elif ((at == COMP_CWORD)); then
		mapfile -t COMPREPLY < <(compgen -c -- "$current")
	else
		compopt -o default 2>/dev/null
	fi
	return 0
}

_cldiverge() {
	local command=${COMP_WORDS[0]/#\~\//$HOME/} subcommand=${COMP_WORDS[1]} terms
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	COMPREPLY=()
	if ((COMP_CWORD == 1)) || [[ $subcommand == help ]]; then
		terms=$("$command" --help 2>/dev/null | awk '/^Commands:$/, /^$/ { if (/^ /) print $1 }')
		[[ $current != -* ]] || terms=$(_cldiverge_terms "$command" | grep -e ^--)
		_cldiverge_offer "$terms"
		return
	fi
	terms=$'\n'$(_cldiverge_terms "$command" "$subcommand")
	[[ $subcommand == record ]] && _cldiverge_recorded && return
	# Bash makes three words of --option=value.
	if [[ $current == = ]]; then
		current=
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	[[ $previous == -* ]] && _cldiverge_value "$previous" && return
	if [[ $current == -* ]]; then
		_cldiverge_offer "--help $(awk '/^--/ { print $1 }' <<<"$terms")"
	else
		compopt -o default 2>/dev/null
	fi
	return 0
}

complete -F _cldiverge cldiverge
