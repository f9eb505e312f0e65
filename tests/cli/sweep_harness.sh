# shellcheck shell=sh
# Sourced by the tests of sweeps.

# Its speed is torque * time / inertia.
write_flywheel() {
    cat >wheel.xml <<'END'
<graph name="flywheel" format="1">
  <shaft name="wheel" inertia="2"/>
  <torque_source name="motor" torque="1"/>
  <script name="guard" file="guard.lua"/>
  <connections name="all">
    <connect from="motor.shaft" to="wheel.shaft"/>
    <connect from="wheel.speed" to="guard.speed"/>
  </connections>
</graph>
END
    cat >guard.lua <<'END'
input("speed", { unit = "rad/s" })
parameter("limit", { unit = "rad/s", default = 1e9 })
parameter("armed", { type = "bool", default = true })
parameter("chatty", { type = "bool" })
parameter("curve", { type = "table", default = "0 0; 1 1" })
output("read")
function on_simulation_start(self)
  if self.parameters.chatty then
    print("started")
    for _ = 1, 200 do print(string.rep("-", 1000)) end
  end
end
function pre_step(self)
  self.outputs.read = self.parameters.curve(0.5)
  if self.parameters.armed and self.inputs.speed > self.parameters.limit then
    error('too fast, "guard" says')
  end
end
END
    printf 'rate: 10\nduration: 2\nfleet: [{blueprint: wheel.xml}]\nlog: [wheel.speed]\n' >wheel.yaml
}

# Calls the function $1 during the fourth run of a sweep that has guard.chatty set. That run prints
# more than a pipe holds, so it cannot end meanwhile.
hold() {
    action=$1
    shift
    rm -f gate
    mkfifo gate
    "$@" --jobs 1 2>gate &
    sweep=$!
    {
        grep -m 4 started >seen
        "$action"
        cat >rest
    } <gate
    wait "$sweep" || true
    mv rest err
}

send_signal() {
    kill -s "$signal" "$sweep"
}

interrupt() {
    signal=$1
    shift
    hold send_signal "$@"
}
