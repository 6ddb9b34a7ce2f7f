# Turns the help of the program, and then of each command, into a man page. See manual.sh.

function roff(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function print_option(option,    part, flags) {
    split(option, part, "\n")
    flags = roff(part[1])
    sub(/=/, "\\fR=\\fI", flags)
    print ".TP\n\\fB" flags "\\fR\n" roff(part[2])
}

# Such an option is described once, and not under each command.
function is_common(option) {
    return commands_with[option] > 2
}

function print_command(c,    o, common) {
    print ".SS " roff(usage[c]) "\n" prose[c]
    for (o = 1; o <= option_count[c]; o++)
        if (is_common(options[c, o])) {
            match(options[c, o], /--[a-z0-9-]+/)
            common = common (common ? ", " : "") substr(options[c, o], RSTART, RLENGTH)
        } else
            print_option(options[c, o])
    print ".PP\nCommon options:\n.B " roff(common)
}

BEGIN { last = -1 }

/^Usage: / { usage[++last] = substr($0, length("Usage: ") + 1); next }
last == 0 { if (!title) title = tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2); next }
/^  +-/ { sub(/^ +/, ""); flags = $0; next }
/^ / {
    option = flags "\n" substr($0, 2)
    options[last, ++option_count[last]] = option
    if (commands_with[option]++ == 0)
        distinct[++distinct_count] = option
    next
}
/./ { prose[last] = prose[last] (prose[last] ? "\n" : "") roff($0) }

END {
    print ".TH COFI 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\ncofi \\- " title
    print ".SH SYNOPSIS\n.B " roff(usage[0])
    print ".SH DESCRIPTION"
    print "INPUT is a ratings file, DATA a store of converted ratings, and MODEL a trained model."
    print "Stores and models are folders."
    print "Results go to standard output, and messages to standard error."
    print "An option's default is in parentheses."
    print ".SH COMMANDS"
    for (c = 1; c <= last; c++)
        print_command(c)
    print ".SH COMMON OPTIONS"
    for (o = 1; o <= distinct_count; o++)
        if (is_common(distinct[o]))
            print_option(distinct[o])
    print ".SH EXIT STATUS"
    print "0 is done, 1 failed and 2 wrong usage."
    print "130 and 143 follow SIGINT and SIGTERM, for which training saves a checkpoint."
    print ".SH SEE ALSO"
    print "The pages in\n.IR share/doc/cofi ,\nunder the prefix that cofi is installed in."
}
