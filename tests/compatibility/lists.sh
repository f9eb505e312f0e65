# shellcheck shell=sh
# What this build offers, a line for each. A release keeps them, sorted, in its own folder.

# With role, type and unit; and each choice with its index, which logs and hosts see.
list_fields() {
    drivegraph describe --markdown | awk -F ' *[|] *' '
        /^## / { type = substr($0, 4) }
        /^[|] `/ {
            gsub(/`/, "")
            print type "." $2, $3, $4, "[" $5 "]"
            for (i = $4 == "enum" ? split($7, choices, ", ") : 0; i > 0; i--)
                print type "." $2, "choice", i - 1, choices[i]
        }'
}

list_options() {
    for command in $(drivegraph --help | awk '/^  [a-z]/ && $1 != "drivegraph" { print $1 }'); do
        echo "$command"
        drivegraph "$command" --help | awk -v command="$command" '/^  -/ {
            for (i = 1; $i ~ /^-/; i++) { sub(/,$/, "", $i); print command, $i }
        }'
    done
}

# Users' graphs and scenes name these.
list_files() (
    cd "$SOURCE" || exit
    printf '%s\n' graphs/*.xml components/*/*.xml components/*/*.tir scripts/*.lua | sed 's,.*/,,'
)
