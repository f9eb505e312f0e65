-- Shares the work between an engine and a motor on one driveline. The motor takes the first part
-- of the pedal and adds to the last, and it recovers energy under braking and when coasting.

input("pedal", { min = 0, max = 1 })
input("brake", { min = 0, max = 1 })
input("charge", { doc = "Of the battery" })
input("gear", { type = "integer" })

parameter("electric_share", { min = 0.01, max = 0.99, default = 0.25, doc = "Of the pedal's travel" })
parameter("reserve", { min = 0, max = 0.9, default = 0.3, doc = "The charge at which assistance ends" })
parameter("coast_regeneration", { min = 0, max = 1, default = 0.1 })
parameter("brake_regeneration", { min = 0, default = 8, doc = "For each unit of brake pedal" })

output("engine_throttle", { min = 0, max = 1 })
output("motor_throttle", { min = -1, max = 1 })
output("regeneration", { min = 0, max = 1 })

function pre_step(self)
  local inputs, p, outputs = self.inputs, self.parameters, self.outputs
  local assist = clamp((inputs.charge - p.reserve) / 0.1, 0, 1)
  local share = p.electric_share * assist
  outputs.engine_throttle = clamp((inputs.pedal - share) / (1 - share), 0, 1)
  outputs.motor_throttle = assist * math.min(inputs.pedal / p.electric_share, 1) * clamp(inputs.gear, -1, 1)
  local wanted = p.coast_regeneration + p.brake_regeneration * inputs.brake
  outputs.regeneration = inputs.pedal == 0 and math.min(wanted, 1) or 0
end
