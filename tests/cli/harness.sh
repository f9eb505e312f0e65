# shellcheck shell=sh
# Sourced by the shell tests. `make check` sets SOURCE and BUILD to the two trees.
set -u
unset DRIVEGRAPH_PATH DRIVEGRAPH_DATA
PATH="$BUILD:$PATH"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0

fail() {
    echo "$*"
    exit 1
}

# Runs a command into the files `out` and `err`, and expects an exit status of it.
exits() {
    wanted=$1
    shift
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" -eq "$wanted" ] || fail "$*: exit $status, expected $wanted: $(cat err)"
}

# Expects each of some texts in a file.
holds() {
    file=$1
    shift
    for text; do
        grep -qF -- "$text" "$file" || fail "expected '$text' in $file: $(head -n 40 "$file")"
    done
}

# Runs a function in an empty folder, where any command that fails ends it.
check() {
    (
        set -e
        cd "$(mktemp -d "$scratch/XXXXXX")"
        "$@"
    )
    # shellcheck disable=SC2181 # as the condition of an `if`, the subshell would ignore `set -e`
    if [ $? -eq 0 ]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $*"
    fi
}

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}

has_web() {
    grep -q '^COMMAND_LIBS = .*-lcivetweb' "$BUILD/Makefile"
}

has_fmi() {
    grep -q '^COMMAND_LIBS = .*-lzip' "$BUILD/Makefile"
}

# Waits up to a minute for a command to succeed.
await() {
    for _ in $(seq 1200); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "it never happened: $*"
}
