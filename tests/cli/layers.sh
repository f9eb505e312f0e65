#!/bin/sh
# Includes point one way: down the table of folders in doc/explanation/architecture.md.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# Prints each include, in the files that it is given, of a folder that is not further down.
upward_includes() {
    awk '
        FNR == NR {
            if (/^[|] `(lib|components)/ && split($0, cells, "[|]"))
                for (n = split(cells[2], words, "`"); n > 0; n--)
                    row[words[n]] = FNR
            next
        }
        FNR == 1 { split(FILENAME, path, "/"); own = path[1] == "lib" ? "lib/" path[2] : path[1] }
        /^#include "/ {
            split($2, name, "[\"/]")
            other = "lib/" name[2]
            if (!(other in row))
                other = name[2] ~ /^(component[.]h|saved[.]h|bodies|custom|joints|wheels)$/ ? "components" : own
            if (other != own && !(row[own] && row[own] < row[other]))
                print FILENAME ": " $0
        }' "$SOURCE/doc/explanation/architecture.md" "$@"
}

every_include_points_down() {
    cd "$SOURCE"
    found=$(upward_includes lib/*/*.[ch] lib/apps/cli/*/*.[ch] components/*.[ch] components/*/*.[ch])
    [ -z "$found" ] || fail "$found"
}

one_that_points_up_would_be_seen() {
    mkdir -p lib/base lib/vehicle
    echo '#include "sim/vehicle.h"' >lib/base/a.c
    echo '#include "base/text.h"' >lib/vehicle/b.c
    [ "$(upward_includes lib/*/*.c)" = 'lib/base/a.c: #include "sim/vehicle.h"' ]
}

check every_include_points_down
check one_that_points_up_would_be_seen
finish
