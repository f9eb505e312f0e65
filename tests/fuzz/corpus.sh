# shellcheck shell=sh
# seed_corpus TARGET FOLDER fills a folder with files that the target's reader accepts.

# shellcheck disable=SC2034 # those that include this use it
ALL_TARGETS='quantity table tir bin asc obj snapshot graph scene hull log'

seed_quantities() {
    for text in '550 mm' '3 kN/(m/s)' '35 %' '-1.5e-1' 'Yes' 'high' '1 2 3 t m²' '3.5, 1.9, 1.4' \
        '1 0 0 m, 0 0 90 deg' '[rad/s, lbf*ft] 80 440; 150 810' '−5 %' 'none'; do
        printf %s "$text" >"$1/$(printf %s "$text" | cksum | tr ' ' _)"
    done
}

seed_corpus() {
    mkdir -p "$2"
    case $1 in
    quantity) seed_quantities "$2" ;;
    tir) cp -f "$SOURCE/components/wheels/sedan_205_55r16.tir" "$2" ;;
    bin) "$BUILD/drivegraph" bake "$SOURCE/tests/fuzz/seeds/asc/gaps.asc" -o "$2/baked" ;;
    snapshot)
        for scene in car parts; do
            DRIVEGRAPH_PATH="$SOURCE/tests/snapshots" "$BUILD/drivegraph" run \
                "$SOURCE/tests/fuzz/resumed_$scene.yaml" --duration 0.5 --save-state "$2/$scene"
        done
        ;;
    graph) cp -f "$SOURCE"/graphs/*.xml "$SOURCE"/tests/snapshots/*.xml "$2" ;;
    scene) cp -f "$SOURCE"/examples/*.yaml "$SOURCE/tests/fuzz/resumed_car.yaml" "$2" && rm -f "$2/soft.yaml" ;;
    esac >/dev/null
    [ ! -d "$SOURCE/tests/fuzz/seeds/$1" ] || cp -f "$SOURCE/tests/fuzz/seeds/$1"/* "$2"
    chmod -R u+w "$2"
}
