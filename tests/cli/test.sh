#!/bin/sh
# drivegraph test. tests/unit/scene/test_expectations.c checks what expectations mean.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# The shaft's speed is twice the time.
write_scene() {
    echo '<graph><shaft name="s" inertia="2"/><torque_source name="m" torque="4"/><connections name="c">
        <connect from="m.shaft" to="s.shaft"/></connections></graph>' >"$(dirname "$1")/bench.xml"
    printf 'rate: 4\nduration: 3\nfleet: [{blueprint: bench.xml}]\n%s\n' "$2" >"$1"
}

a_folder_is_tested_in_order_and_only_its_scenes() {
    mkdir -p all/inner all/.hidden
    write_scene all/a.yaml 'expect: [{always: s.speed < 4.2}]'
    write_scene all/inner/b.YML 'expect: [{at: 1, that: s.speed == 2}]'
    write_scene all/plain.yaml ''
    write_scene all/.hidden/c.yaml 'expect: [{ever: s.speed < 0}]'
    echo 's.inertia: 3' >all/tuning.yaml
    ln -s .. all/inner/circle
    exits 1 drivegraph test all -j 3
    diff - out <<EOF
FAIL  all/a.yaml
all/a.yaml:4: expected always s.speed < 4.2: at 2.25 s, s.speed is 4.5 rad/s; worst at 3 s, s.speed is 6 rad/s
ok    all/inner/b.YML: 1 expectation
skip  all/plain.yaml: it expects nothing
1 passed, 1 failed, 1 skipped
EOF
    exits 0 drivegraph test all/a.yaml --set s.inertia=3
}

nothing_passes_untested() {
    mkdir empty plain misspelt
    write_scene plain/a.yaml ''
    write_scene misspelt/a.yaml 'expects: [{always: s.speed < 1}]'
    write_scene good.yaml 'expect: [{at: 3, that: s.speed > 1}]'
    exits 2 drivegraph test good.yaml empty
    exits 2 drivegraph test plain
    exits 2 drivegraph test good.yaml plain/a.yaml
    holds out "'a.yaml' expects nothing"
    exits 2 drivegraph test good.yaml misspelt
    holds out "misspelt/a.yaml:4: " "did you mean 'expect'?"
    exits 2 drivegraph test good.yaml absent.yaml
    exits 1 drivegraph test good.yaml --duration 2
    exits 0 drivegraph run good.yaml --duration 2
}

junit_keeps_names_as_text_and_replaces_no_input() {
    name=$(printf '<a>&"\033\377.yaml')
    write_scene "$name" 'expect: [{always: s.speed < 1}]'
    write_scene good.yaml 'expect: [{ever: s.speed > 1}]'
    write_scene wrong.yaml 'expect: [{ever: s.sped > 1}]'
    exits 2 drivegraph test . --junit results.xml
    query() { xmllint --xpath "string($1)" results.xml; }
    [ "$(query '//testcase[failure]/@name')" = './<a>&"?ÿ.yaml' ]
    [ "$(query 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)')" = 311 ]
    query //error | grep -q "wrong.yaml:4: .*did you mean 'speed'"
    exits 2 drivegraph test good.yaml --junit bench.xml
    holds bench.xml '<graph>'
}

check a_folder_is_tested_in_order_and_only_its_scenes
check nothing_passes_untested
check junit_keeps_names_as_text_and_replaces_no_input
finish
