#!/bin/sh
# The public headers, in C++ and in C.
# shellcheck source=../cli/harness.sh
. "$SOURCE/tests/cli/harness.sh"
strict="-pedantic -Wall -Wextra -Wshadow -Werror -I$SOURCE/lib/include"

if ! $CXX --version >/dev/null 2>&1; then
    echo "There is no C++ compiler."
    exit 77
fi

# shellcheck disable=SC2086 # the flags are meant to be split
each_stands_alone_in_c99() {
    $CC -std=c99 $strict -fsyntax-only "$SOURCE"/lib/include/drivegraph/*.h
}

# A function that was declared outside extern "C" would be looked for under another name.
# shellcheck disable=SC2086
every_function_links_from_cplusplus() {
    {
        echo '#include <drivegraph.h>'
        echo 'typedef void (*any)();'
        echo 'any volatile all[] = {'
        sed 's/.*/reinterpret_cast<any>(&),/' "$SOURCE/lib/drivegraph.exports"
        echo '};'
        echo 'int main() { return !all[0] || dg_vehicle_step(nullptr, 1, nullptr) != DG_MISUSE; }'
    } >host.cpp
    $CXX -std=c++20 $strict -fsyntax-only host.cpp
    $CXX -std=c++11 $strict $EXTRA_CFLAGS host.cpp -L"$BUILD/.libs" -ldrivegraph -o host
    LD_LIBRARY_PATH="$BUILD/.libs" ./host
}

check each_stands_alone_in_c99
check every_function_links_from_cplusplus
finish
