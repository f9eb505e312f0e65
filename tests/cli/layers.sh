#!/bin/sh
# The source is in the layers that doc/explanation/architecture.md lists, and has no circles. A file
# uses another if it includes it, or if its object needs a symbol that the other's defines.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

sources() {
    (cd "$SOURCE" && find lib components -name node_modules -prune -o -name '*.[ch]' -print)
}

# These two print "USER USED" for each pair of files.
includes() {
    sources >files
    sources | (cd "$SOURCE" && xargs grep -H '^#include "') | awk -F '[:"]' '
        FNR == NR { known[$0]; next }
        ("lib/" $3) in known { print $1, "lib/" $3 }
        ("components/" $3) in known { print $1, "components/" $3 }' files -
}

calls() {
    sources | sed -n 's/[.]c$//p' | while read -r stem; do
        for object in "$BUILD/${stem%/*}/.libs/${stem##*/}.o" "$BUILD/$stem.o"; do
            [ ! -f "$object" ] || { echo "$stem.c" && nm -g "$object" && break; }
        done
    done | awk '
        NF == 1 { file = $1 }
        NF == 2 && $1 == "U" { needs[file, $2] }
        NF == 3 { home[$3] = file }
        END { for (key in needs) if (split(key, k, SUBSEP) && k[2] in home) print k[1], home[k[2]] }'
}

# Passes on the pairs in which a file uses a later layer than its own, or is in none.
upward() {
    awk '
        function layer(file, path) {
            split(file, path, "/")
            return row[path[1] == "lib" ? "lib/" path[2] : path[1]]
        }
        FNR == NR { if (/^[|] `(lib|components)/ && split($0, cells, "`")) row[cells[2]] = FNR; next }
        !layer($1) || layer($1) < layer($2)' "$SOURCE/doc/explanation/architecture.md" -
}

# Prints any circles. A header and the .c file of its name count as one.
circles() {
    sed -E 's/[.][ch]( |$)/\1/g' | { tsort >/dev/null; } 2>&1 || true
}

folders() {
    sed -E 's,/[^/ ]*( |$),\1,g' | grep -v '^components '
}

# Passes on the includes by which a component reaches past the SDK, or an application past the API.
trespasses() {
    awk '($1 ~ /^components/ && $1 !~ /^components.sdk/ && $2 ~ /^lib/) ||
         ($1 ~ /^lib.apps/ && $2 !~ /^lib.(apps|include)/)'
}

none() {
    found=$(cat)
    [ -z "$found" ] || fail "$found"
}

uses=$scratch/uses
(cd "$scratch" && includes >included && calls | sort -u - included >"$uses")

both_kinds_of_use_are_found() {
    holds "$uses" 'lib/vehicle/step.c lib/vehicle/mechanics.h' \
        'lib/vehicle/step.c lib/vehicle/mechanics.c'
}

every_use_points_down() {
    upward <"$uses" | none
}

no_files_form_a_circle() {
    circles <"$uses" | none
}

no_folders_form_a_circle() {
    folders <"$uses" | circles | none
}

components_and_applications_keep_to_their_interfaces() {
    trespasses <"$scratch/included" | none
}

each_fault_would_be_seen() {
    [ -n "$(echo lib/base/a.c lib/vehicle/b.h | upward)" ]
    [ -n "$(echo lib/new/a.c lib/base/b.h | upward)" ]
    [ -n "$(printf 'a/x.c a/y.h\na/y.c a/x.h\n' | circles)" ]
    [ -n "$(printf 'a/x.c b/y.h\nb/z.c a/w.h\n' | folders | circles)" ]
    [ -n "$(echo components/gearing/a.c lib/base/b.h | trespasses)" ]
    [ -n "$(echo lib/apps/cli/a.c lib/base/b.h | trespasses)" ]
}

check both_kinds_of_use_are_found
check every_use_points_down
check no_files_form_a_circle
check no_folders_form_a_circle
check components_and_applications_keep_to_their_interfaces
check each_fault_would_be_seen
finish
