# shellcheck shell=bash
# Bash completion for cofi. The commands, options and choices are read from the program's help.

# Prints "--name" or "--name=VALUE" for each option of a command.
_cofi_options() {
    ARGP_HELP_FMT=rmargin=9999 "$1" "$2" --help 2>/dev/null |
        sed -nE 's/^  (-., |    )(--[^ ]+).*/\2/p'
}

_cofi() {
    local cofi=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} words
    # Bash breaks --name=value into three words.
    if [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="--help --version $("$cofi" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        words=$(_cofi_options "$cofi" "$command" | cut -d = -f 1)
    else
        words=$(_cofi_options "$cofi" "$command" |
            awk -F = -v name="$before" '$1 == name && gsub(/\|/, " ", $2) { print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# Where there is no word to offer, bash offers file names.
complete -o default -F _cofi cofi
