#!/bin/sh
# Names, labels and values stay text in every format that is written.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# The script's texts have markup, Latin-1, bytes of no encoding, and what XML cannot hold.
write_odd_graph() {
    cat >odd.lua <<'END'
parameter("note", { type = "string", default = "caf\xe9 <&\"'>", doc = "</script>\1\u{FFFF}]]>" })
parameter("mode", { choices = { "=1+1", "@a", "a\"b", "<&>", "\x81" }, label = "\xf4\x90\x80\x80" })
END
    cat >odd.xml <<'END'
<graph name="a&quot;]; b -> c &lt;/script>\" label="&lt;/script>&lt;img src=x>" extends="awd_4x4.xml">
  <script name="odd" file="odd.lua"/>
  <interface name="mine" label="&lt;!--"><expose from="odd"/></interface>
</graph>
END
}

a_sweep_writes_no_formulas() {
    write_odd_graph
    set -- drivegraph sweep odd.xml --duration 0 --log chassis.x
    exits 0 "$@" --vary 'odd.note==1+1,+A1,-A1,@SUM(A1),-2,"a,b",a;=b,say "a"'
    sed '1d; s/,0,0,$//' out >cells
    diff - cells <<'END'
'=1+1
'+A1
'-A1
'@SUM(A1)
-2
"a,b"
"a;=b"
"say ""a"""
END
    exits 0 "$@" --vary 'odd.mode==1+1,@a'
    holds out "'=1+1," "'@a,"
    exits 0 "$@" --vary "odd.note=$(printf 'a\n=b\r=c')"
    holds out '"a =b =c",'
    exits 1 "$@" --vary chassis.mass=-1
    grep -qE "^-1,,,\"?'--vary: " out || fail "the error would be a formula: $(cat out)"
}

columns_are_named_safely() {
    for id in 'a;=b' ' =b'; do echo "- {id: '$id', blueprint: awd_4x4}"; done | sed '1i\
fleet:' >two.yaml
    exits 0 drivegraph run two.yaml --duration 0 --log chassis.x -o -
    holds out "time,\"a;=b/chassis.x\",' =b/chassis.x"
    exits 0 drivegraph sweep two.yaml --duration 0 --log chassis.x --vary mu=1 --stats last,max
    holds out "mu,\"a;=b/chassis.x\",\"a;=b/chassis.x.max\",' =b/chassis.x,' =b/chassis.x.max,"
    for id in '=a' 'a,b' 'a\"b' 'a\nb'; do
        printf 'fleet: [{id: "%s", blueprint: awd_4x4}]\n' "$id" >bad.yaml
        exits 2 drivegraph run bad.yaml -o -
    done
}

dot_has_names_only_in_quotes() {
    write_odd_graph
    exits 0 drivegraph diagram odd.xml --interfaces
    holds out 'digraph "a\"]; b -> c </script>\\" {'
    if command -v dot >/dev/null; then dot -Tsvg out | xmllint --nonet --noout -; fi
    for element in 'shaft inertia="1"' 'interface' 'assembly file="driven_axle.xml"'; do
        echo "<graph><$element name='a&quot;&lt;b'/></graph>" >bad.xml
        exits 2 drivegraph diagram bad.xml
        holds err "is not a name"
    done
}

json_loses_no_field() {
    write_odd_graph
    exits 0 drivegraph describe odd.xml --json
    holds out '"name": "note"' '"name": "mode"' "\"value\": \"café <&\\\"'>\"" '"a\"b"' '"?"'
    latin=$(printf 'caf\351.xml')
    echo '<graph extends="awd_4x4.xml"/>' >"$latin"
    exits 0 drivegraph manoeuvre braking "$latin" --rate 50 --json
    holds out '"graph": "café"'
}

an_fmu_s_description_is_well_formed() {
    write_odd_graph
    exits 0 drivegraph fmu odd.xml -o 'a"<b>.fmu'
    unzip -p ./*.fmu modelDescription.xml >model.xml
    xmllint --xpath 'concat(/*/@modelName, "|", //*[@name="mine.note"]/String/@start)' model.xml >texts
    holds texts "a\"]; b -> c </script>\\|café <&\"'>"
}

a_report_has_no_markup_from_files() {
    write_odd_graph
    exits 0 drivegraph run odd.xml --duration 0.1 --report odd.html
    exits 0 drivegraph run awd_4x4.xml --duration 0.1 --report plain.html
    for page in odd plain; do
        sed -E 's|^(<script id="report" type="text/plain">)[A-Za-z0-9+/=]+(</script>)$|\1\2|' $page.html >$page
    done
    cmp odd plain
}

a_graph_of_any_name_can_be_served() {
    write_odd_graph
    drivegraph serve odd.xml --port 0 >out 2>&1 &
    await test -s out
    kill $! && wait $!
    holds out Serving
}

new_copies_a_graph_with_odd_attributes() {
    write_odd_graph
    exits 0 drivegraph new mine --from odd.xml
    exits 0 xmllint --noout mine/mine.xml
    exits 2 drivegraph new 'a"b'
}

# Expects the exit status $1 and the text "evil", without ESC, BEL, CR, DEL or either form of CSI.
is_harmless() {
    wanted=$1
    shift
    exits "$wanted" drivegraph "$@"
    cat out err >printed
    holds printed evil
    ! LC_ALL=C grep -n "$(printf '[\033\007\015\177\233]')" printed || fail "$*: it reaches the terminal"
}

no_control_character_reaches_the_terminal() {
    name=$(printf 'evil\033[2J\233\302\233')
    mkdir "$name"
    cat >"$name/s.lua" <<'END'
local evil = "evil\27[2J\7\r\127\155\u{9b}"
parameter("note", { type = "string", default = evil, doc = evil, label = evil })
parameter("fails", { type = "bool" })
print(evil)
function pre_step(self) print(evil) if self.parameters.fails then error(evil) end end
END
    cat >"$name/g.xml" <<'END'
<graph name="evil&#x9b;" label="evil&#x9b;&#13;" doc="&#x9b;&#127;" extends="awd_4x4.xml">
  <script name="s" file="s.lua" label="&#x9b;" doc="&#x9b;"/>
</graph>
END
    printf '%s\n' 'label: "evil\e[2J"' 'fleet: [{id: "evil\x9b", blueprint: g.xml}, {blueprint: g.xml}]' >"$name/s.yaml"
    printf '%s\n' '"evil\e\x9b\x7f": 1' >"$name/bad.yaml"
    sed 's/^QDZ1 .*/QDZ1 = 0/' "$SOURCE/components/wheels/sedan_205_55r16.tir" >"$name/t.tir"
    for command in check describe diagram curves; do is_harmless 0 $command "$name/g.xml"; done
    is_harmless 0 describe "$name/g.xml" --all
    is_harmless 0 describe "$name/g.xml" --json
    is_harmless 0 check "$name/s.yaml"
    is_harmless 0 run "$name/s.yaml" --duration 0.01
    is_harmless 0 run "$name/s.yaml" --duration 0.01 -o -
    is_harmless 1 run "$name/g.xml" --set s.fails=true
    is_harmless 1 sweep "$name/g.xml" --duration 0.01 --vary s.fails=true --vary "s.note=$name"
    is_harmless 0 manoeuvre braking "$name/g.xml" --rate 30 --speed 2
    is_harmless 0 manoeuvre braking "$name/g.xml" --rate 30 --speed 2 --json
    is_harmless 0 tire "$name/t.tir"
    is_harmless 0 new "$name/mine"
    is_harmless 2 run "$name/bad.yaml"
    is_harmless 2 run awd_4x4 "--$name"
    if has_fmi; then is_harmless 0 fmu awd_4x4 -o "$name/a.fmu"; fi
}

check no_control_character_reaches_the_terminal
check a_sweep_writes_no_formulas
check columns_are_named_safely
check dot_has_names_only_in_quotes
check json_loses_no_field
if has_fmi && command -v unzip >/dev/null; then check an_fmu_s_description_is_well_formed; fi
if has_web; then check a_report_has_no_markup_from_files; fi
if has_web; then check a_graph_of_any_name_can_be_served; fi
check new_copies_a_graph_with_odd_attributes
finish
