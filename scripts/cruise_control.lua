-- Holds a set speed. The pedal can always ask for more; the brake cancels it until it is switched
-- off and on again.

input("engage", { type = "bool" })
input("set_speed", { unit = "m/s", min = 0 })
input("pedal", { min = 0, max = 1 })
input("brake", { min = 0, max = 1 })
input("speed", { unit = "m/s" })

parameter("gain", { unit = "s/m", min = 0, default = 0.3, doc = "Throttle for each m/s too slow" })
parameter("trim", { unit = "1/m", min = 0, default = 0.08, doc = "The same, each second" })

output("throttle", { min = 0, max = 1 })
output("active", { type = "bool" })

local pi = require("control.pi")
local cancelled, held = false, 0

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  cancelled = inputs.engage and (cancelled or inputs.brake > 0)
  local active, throttle = inputs.engage and not cancelled, 0
  if active then
    held, throttle = pi(held, inputs.set_speed - inputs.speed, p.gain, p.trim, inputs.pedal, 1, self.dt)
  else
    held = inputs.pedal
  end
  self.outputs.throttle = clamp(throttle, inputs.pedal, 1)
  self.outputs.active = active
end
