# Bash completion for every sfnet tool, from the tool's own table of options.
# shellcheck shell=bash

_sfnet() {
    local word=$2 before=$3 name letter type argument names=()
    [[ $word != = ]] || word=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    while IFS=$'\t' read -r name letter type argument _; do
        if ((${#name} > 1)); then names+=("--$name"); else names+=("-$name"); fi
        [[ $type != flag && ($before == "--$name" || $before == "-$letter") ]] || continue
        [[ $type != choice ]] || mapfile -t COMPREPLY < <(compgen -W "${argument//|/ }" -- "$word")
        [[ $type == file* ]] || compopt +o default 2>/dev/null || true
        return 0
    done < <("$1" --list-options 2>/dev/null)
    [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "${names[*]}" -- "$word")
}

complete -o default -F _sfnet "${BASH_SOURCE[0]##*/}" # it is installed under each tool's name
