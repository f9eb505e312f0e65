# awk -f manual.awk -v kind=man|bash -v program=PATH -v shipped='FILE...' TEMPLATE
# Copies the template, with tables in place of the line that has @TABLES@. They are made from the
# command's own help, so the man page and the completion cannot drift from it.

# The first word of each line that a call prints and that matches a pattern.
function first_words(call, pattern,    line, words, all) {
    while (((program " " call) | getline line) > 0)
        if (line ~ pattern && split(line, words))
            all = all words[1] " "
    if (close(program " " call) != 0)
        exit 1
    return all
}

# Sets operands, summary, chosen, choices and examples, and for each of `count` options its alias,
# name, value and help.
function read_help(command,    call, line, form, n) {
    call = program " " command " --help"
    call | getline operands
    sub("^Usage: drivegraph " command " ?", "", operands)
    sub(/ ?\[OPTION\]\.\.\.$/, "", operands)
    call | getline summary
    count = 0
    chosen = choices = examples = ""
    while ((call | getline line) > 0 && line != "Examples:") {
        if (line ~ /^  -/) {
            n = split(substr(line, 1, 24), form)
            alias[++count] = sub(/,$/, "", form[1]) ? form[1] : ""
            name[count] = form[alias[count] ? 2 : 1]
            value[count] = form[n] ~ /^-/ ? "" : form[n]
            help[count] = substr(line, 25)
        } else {
            chosen = chosen ? chosen : substr(line, 1, index(line, ":") - 1)
            sub(/^[A-Z]*: |^ /, "", line)
            choices = choices line
        }
    }
    while ((call | getline line) > 0)
        examples = examples line "\n"
    close(call)
}

# So that what is copied from the page is the ASCII that a shell expects.
function roff(text,    i, at, escapes, out) {
    split("- (aq (ga e (ha (ti (dq", escapes)
    for (i = 1; i <= length(text); i++) {
        at = index("-'`\\^~\"", substr(text, i, 1))
        out = out (at ? "\\" escapes[at] : substr(text, i, 1))
    }
    return out
}

function font(letter, text) {
    return "\\f" letter roff(text) "\\fR"
}

function print_section(command,    i) {
    print ".SS \"drivegraph " command (operands ? " " : "") font("I", operands) "\""
    print font("R", summary)
    for (i = 1; i <= count; i++) {
        print ".TP\n" (alias[i] ? font("B", alias[i]) ", " : "") font("B", name[i]) \
            (value[i] ? " " font("I", value[i]) : "")
        print font("R", help[i]) "."
    }
    if (chosen)
        print ".PP\n" font("I", chosen) ":\n" font("B", choices) "."
    print ".PP\n.EX\n" roff(examples) ".EE"
}

function print_syntax(command,    i, options) {
    for (i = 1; i <= count; i++)
        options = options name[i] "=" value[i] " " (alias[i] ? alias[i] "=" value[i] " " : "")
    print "    " command ") operands='" operands "' options='" options "--help=' ;;"
    if (gsub(/,/, "", choices))
        add_words(command ":" chosen, choices)
}

function add_words(key, list) {
    offered = offered "    " key ") echo '" list "' ;;\n"
}

function shipped_names(pattern,    files, i, names) {
    for (i = split(shipped, files); i > 0; i--)
        if (files[i] ~ pattern && sub(/.*\//, "", files[i]))
            names = files[i] " " names
    return names
}

/@TABLES@/ {
    all = first_words("--help", "^  [a-z]+ +([A-Z]|\\[)")
    total = split(all, commands)
    if (kind == "bash")
        print "_drivegraph_syntax() {\n    case $1 in"
    for (k = 1; k <= total; k++) {
        read_help(commands[k])
        if (kind == "bash")
            print_syntax(commands[k])
        else
            print_section(commands[k])
    }
    if (kind == "bash") {
        add_words("*:COMMAND", all)
        add_words("*:TYPE", first_words("describe", "."))
        add_words("*:GRAPH", shipped_names("^graphs/.*[.]xml$"))
        add_words("*:FILE.tir", shipped_names("^components/.*[.]tir$"))
        print "    esac\n}\n\n_drivegraph_words() {\n    case $1 in\n" offered "    esac\n}"
    }
    next
}

{
    sub(/@VERSION@/, version)
    print
}
