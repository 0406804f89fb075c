# shellcheck shell=bash
# Completion for orrery. It asks the command itself for its options and names.

_orrery_list() {
    "${COMP_WORDS[0]}" list "$1" 2>/dev/null | awk 'NR > 1 && /^[a-z]/ { print $1 }'
}

_orrery_choices() {
    local command=${COMP_WORDS[1]} before=$1 word=$2
    case $COMP_CWORD,$command,$before,$word in
    1,*) "${COMP_WORDS[0]}" --help | awk '/^  [a-z]/ { print $1 } END { print "--help --version" }' ;;
    *,-p,* | *,--platform,* | *,--base,* | 2,show,*) _orrery_list platforms ;;
    *,-s,* | *,--stack,* | 2,conform,*) _orrery_list stacks ;;
    *,--set,*) _orrery_list parameters | sed 's/$/=/' ;;
    *,--format,*) echo pdf png ;;
    *,--on,*) echo slurm ;;
    *,-o,* | *,--output,* | *,--report,* | *,=,*) ;;
    *,"$before",-*) "${COMP_WORDS[0]}" "$command" --help 2>/dev/null | grep -oE -- '(^| |\[)--?[a-z][a-z-]*' | tr -d ' [' ;;
    2,list,*) echo platforms stacks apps parameters scenarios ;;
    *,run,* | *,check,* | *,explain,*) _orrery_list scenarios ;;
    *,exec,*) _orrery_list apps ;;
    esac
}

_orrery() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    choices=$(_orrery_choices "${COMP_WORDS[COMP_CWORD - 1]}" "$word")
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
    if [[ ${COMPREPLY[0]:-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    elif ((COMP_CWORD > 1)) && [[ $word != -* && ${COMP_WORDS[1]} != list ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}

complete -F _orrery orrery
