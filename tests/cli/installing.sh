#!/bin/sh
# An installation that is staged, and then moved to a folder with a space and an accent. It is given
# a graph that no other has, to show whose files are found.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

moved="$scratch/là bas"

stage() {
    "${MAKE:-make}" -s -C "$BUILD" "$1" DESTDIR="$2" >made 2>&1 || fail "$(cat made)"
}

installed() {
    find "$moved" -path "*/$1" | grep .
}

it_is_staged_and_moved() {
    stage install "$scratch/stage"
    mv "$scratch/stage" "$moved"
    graph=$(installed graphs/awd_8x8.xml)
    cp "$graph" "${graph%/*}/only_here.xml"
    installed man1/drivegraph.1 >found
    installed bash-completion/completions/drivegraph >found
}

the_command_finds_its_files_through_a_link() {
    mkdir links
    ln -s "$(installed bin/drivegraph)" links/dg
    PATH=$PWD/links:$PATH
    exits 0 dg new mine --from only_here
    exits 0 dg run mine/drive.yaml --duration 1
    exits 2 env DRIVEGRAPH_DATA="$SOURCE" dg check only_here
    if has_web; then exits 0 dg run only_here --duration 0.1 --report run.html; fi
    if has_fmi; then
        echo "only here" >"$(installed drivegraph/notices.txt)"
        exits 0 dg fmu only_here
        if command -v unzip >/dev/null; then unzip -p only_here.fmu '*/license.txt' | grep -q "only here"; fi
    fi
}

# pkg-config escapes the space, for a shell to read. A prefix of /usr is not meant to be moved.
the_c_example_builds_and_finds_its_files() {
    package=$(installed drivegraph.pc)
    grep -q '^prefix=/usr$' "$package" && return
    flags=$(PKG_CONFIG_PATH=${package%/*}:${PKG_CONFIG_PATH:-} pkg-config --cflags --libs drivegraph)
    eval "$CC $EXTRA_CFLAGS \"\$(installed examples/host.c)\" $flags -o host"
    library=$(installed libdrivegraph.so.1)
    exits 0 env LD_LIBRARY_PATH="${library%/*}" ./host only_here.xml
    holds out "Vehicle Control"
}

python_finds_its_library_and_files() {
    package=$(installed drivegraph/__init__.py)
    exits 0 env PYTHONPATH="${package%/*/*}" "$PYTHON" -B -c \
        'import drivegraph as dg; dg.Vehicle("only_here"); print(dg.__version__, dg._paths.LIBRARY)'
    holds out "$VERSION" "/là bas/"
}

uninstall_leaves_nothing() {
    stage install "$PWD/stage"
    stage uninstall "$PWD/stage"
    find stage ! -type d -o -name drivegraph >left
    [ ! -s left ] || fail "it left $(cat left)"
}

a_folder_that_libtool_would_split_is_refused() {
    exits 2 "${MAKE:-make}" -s -C "$BUILD" install DESTDIR="$PWD/a b"
    holds err "Cannot install into"
    [ "$(echo a*)" = 'a*' ] || fail "it made $(echo a*)"
}

check it_is_staged_and_moved
check the_command_finds_its_files_through_a_link
check the_c_example_builds_and_finds_its_files
if [ -d "$BUILD/python/drivegraph" ]; then check python_finds_its_library_and_files; fi
check uninstall_leaves_nothing
check a_folder_that_libtool_would_split_is_refused
finish
