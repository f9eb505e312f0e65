-- Closes the throttle while the fastest driven wheel spins by more than it should.

input("pedal", { min = 0, max = 1 })
input("wheel_speed", { unit = "rad/s", array = true, doc = "Of each driven wheel" })
input("speed", { unit = "m/s", doc = "Of the vehicle, forward" })
parameter("radius", { unit = "m", array = true })

parameter("enable", { type = "bool", default = true })
parameter("target_slip", { min = 0, default = 0.1 })
parameter("allowance", { unit = "m/s", min = 0, default = 0.7, doc = "More spin, to pull away and to turn" })
parameter("gain", { unit = "s/m", min = 0, default = 0.15, doc = "Throttle for each m/s of excess spin" })
parameter("trim", { unit = "1/m", min = 0, default = 0.3, doc = "The same, each second" })
parameter("lead", { unit = "s", min = 0, default = 0.25, doc = "How far it looks ahead, for engine lag" })

output("throttle", { min = 0, max = 1 })
output("active", { type = "bool" })

local low_pass = require("control.low_pass")

local SMOOTHING = 0.05 -- s
local ceiling, smoothed = 1, nil

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local fastest = 0
  for i, spin in ipairs(inputs.wheel_speed) do
    fastest = math.max(fastest, math.abs(spin) * p.radius[i])
  end
  local excess = fastest - math.abs(inputs.speed) * (1 + p.target_slip) - p.allowance
  local before = smoothed or excess
  smoothed = low_pass(before, excess, SMOOTHING, self.dt)
  local rate = (smoothed - before) / self.dt

  ceiling = clamp(ceiling - p.trim * excess * self.dt, 0, excess > 0 and inputs.pedal or 1)
  local allowed = ceiling - p.gain * (excess + p.lead * rate)
  local throttle = p.enable and clamp(allowed, 0, inputs.pedal) or inputs.pedal
  self.outputs.throttle = throttle
  self.outputs.active = throttle < inputs.pedal
end
