#!/bin/sh
# Every relative link in the Markdown files resolves, with its anchor, and so does every page of the
# manual that the source names.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

prose() {
    awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

# A heading's anchor is its text in lower case, without punctuation, and with hyphens for spaces.
anchors() {
    prose "$1" | sed -n 's/^##* //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

# resolves PATH[#ANCHOR]
resolves() {
    case $1 in
    *'#'*) [ -f "${1%%#*}" ] && anchors "${1%%#*}" | grep -qxF -- "${1#*#}" ;;
    *) [ -e "$1" ] ;;
    esac
}

broken_links() {
    for page; do
        prose "$page" | grep -o '\]([^) ]*)' | sed 's/^..//; s/.$//' | while read -r link; do
            case $link in
            *://*) ;;
            '#'*) resolves "$page$link" || echo "$page: $link" ;;
            *) resolves "$(dirname "$page")/$link" || echo "$page: $link" ;;
            esac
        done
    done
}

broken_mentions() {
    grep -rIoE --exclude-dir=node_modules --exclude=links.sh \
        '\<doc/[[:alnum:]_/-]+\.(md|svg|jpg)(#[[:alnum:]_-]+)?' "$@" |
        while IFS=: read -r file path; do
            resolves "$path" || echo "$file: $path"
        done
}

every_link_resolves() {
    cd "$SOURCE"
    found=$(broken_links ./*.md doc/*.md doc/*/*.md)
    [ -z "$found" ] || fail "$found"
}

every_page_that_the_source_names_exists() {
    cd "$SOURCE"
    found=$(broken_mentions Makefile.am configure.ac quickstart ./*.md components doc examples \
        graphs lib scripts tests)
    [ -z "$found" ] || fail "$found"
}

every_page_is_in_the_index_and_is_installed() {
    cd "$SOURCE/doc"
    for page in */*.md; do
        holds README.md "($page)"
        holds files.am "doc/$page"
    done
}

what_is_broken_would_be_seen() {
    mkdir doc
    printf '%s\n' '# A, b' '```' '# c' '```' '[1](#a-b) [2](#c) [3](a.md#a) [4](b.md)' >doc/a.md
    broken_links doc/a.md >found
    printf 'doc/a.md: %s\n' '#c' 'a.md#a' b.md | diff - found
    echo '/* doc/a.md#a-b, and doc/b.md. */' >a.c
    [ "$(broken_mentions .)" = './a.c: doc/b.md' ]
}

check every_link_resolves
check every_page_that_the_source_names_exists
check every_page_is_in_the_index_and_is_installed
check what_is_broken_would_be_seen
finish
