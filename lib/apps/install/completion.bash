# shellcheck shell=bash
# Completion of drivegraph @VERSION@. It needs nothing but bash 4.

# _drivegraph_syntax COMMAND sets `operands`, and `options` to words of the form NAME=KIND.
# _drivegraph_words COMMAND:KIND prints the words that such a value may be.
# @TABLES@

# Offers folders, and the files whose names have one of the endings.
_drivegraph_files() {
    local file ending
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        for ending; do
            if [[ -d ${file/#\~/$HOME} || ${file,,} == *"$ending" ]]; then
                COMPREPLY+=("$file")
                break
            fi
        done
    done < <(compgen -f -- "$current")
}

_drivegraph_offer() {
    local word choices
    read -ra choices <<<"$1"
    for word in "${choices[@]}"; do
        if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
    done
}

# Offers values of some kinds, which are written as in the help: [GRAPH|TYPE].
_drivegraph_values() {
    local kind kinds word
    IFS='|' read -ra kinds <<<"${1//[][]/}"
    for kind in "${kinds[@]}"; do
        if [[ $kind == NAMES && $current == *,* ]]; then
            for word in $(_drivegraph_words "$command:$kind"); do
                _drivegraph_offer "${current%,*},$word"
            done
        else
            _drivegraph_offer "$(_drivegraph_words "$command:$kind")"
        fi
        case $kind in
        GRAPH) _drivegraph_files .xml ;;
        SCENE | SCENE...) _drivegraph_files .yaml .yml ;;
        TERRAIN) _drivegraph_files .bin .asc .tif .tiff .png .obj ;;
        FILE.tir) _drivegraph_files .tir ;;
        FILE | CSV) _drivegraph_files '' ;;
        esac
    done
}

# Prints the kind of value that an option takes, if it takes one.
_drivegraph_kind() {
    local rest=" $options"
    if [[ $rest == *" $1="* ]]; then
        rest=${rest#*" $1="}
        echo "${rest%% *}"
    fi
}

# Bash has split the words at each '=' and ':'. This joins those up to the cursor into `words`.
_drivegraph_join() {
    local i line=$COMP_LINE
    for ((i = 0; i <= COMP_CWORD; i++)); do
        if [[ $i -gt 0 && $line != [[:space:]]* ]]; then
            words[${#words[@]} - 1]+=${COMP_WORDS[i]}
        else
            words+=("${COMP_WORDS[i]}")
        fi
        line=${line#*"${COMP_WORDS[i]}"}
    done
}

_drivegraph_arguments() {
    local word pending='' position=0 ended='' last=${words[${#words[@]} - 1]} kinds
    for word in "${words[@]:2:${#words[@]}-3}"; do
        if [[ $pending ]]; then
            pending=
        elif [[ ! $ended && $word == -- ]]; then
            ended=yes
        elif [[ ! $ended && $word == -?* ]]; then
            pending=$(_drivegraph_kind "$word")
        else
            position=$((position + 1))
        fi
    done
    read -ra kinds <<<"$operands"
    if [[ $operands == *... ]]; then position=0; fi
    if [[ $pending ]]; then
        _drivegraph_values "$pending"
    elif [[ ! $ended && $last == --*=* ]]; then
        _drivegraph_values "$(_drivegraph_kind "${last%%=*}")"
    elif [[ ! $ended && ($last == -* || ! ${kinds[position]-}) ]]; then
        read -ra kinds <<<"$options"
        _drivegraph_offer "${kinds[*]%%=*}"
    else
        _drivegraph_values "${kinds[position]-}"
    fi
}

_drivegraph() {
    local current=$2 words=() command operands='' options='' IFS=$' \t\n'
    COMPREPLY=()
    _drivegraph_join
    command=${words[1]}
    if [[ ${#words[@]} -eq 2 && $current == -* ]]; then
        _drivegraph_offer '--help --version'
    elif [[ ${#words[@]} -eq 2 || (${#words[@]} -eq 3 && $command == help) ]]; then
        _drivegraph_values COMMAND
    else
        _drivegraph_syntax "$command"
        _drivegraph_arguments
    fi
}

complete -F _drivegraph drivegraph
