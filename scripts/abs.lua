-- Anti-lock braking for any number of wheels. Each wheel gets the torque that its tyre is already
-- turning into braking force, plus what would bring its slip to the target within `response`.

input("demand", { unit = "N*m", array = true, doc = "What the driver asks of each wheel's brake" })
input("slip_ratio", { array = true })
input("fx", { unit = "N", array = true })
input("speed", { unit = "m/s", doc = "Of the vehicle, forward" })
parameter("radius", { unit = "m", array = true })
parameter("inertia", { unit = "kg*m^2", array = true })

parameter("enable", { type = "bool", default = true })
parameter("target_slip", { min = 0.01, max = 1, default = 0.15, doc = "Near the tyre's peak" })
parameter("response", { unit = "s", min = 0.001, default = 0.02 })
parameter("min_speed", { unit = "m/s", min = 0, default = 1.5, doc = "Below this, wheels may lock" })

output("torque", { unit = "N*m", array = true, doc = "For each wheel's brake" })
output("active", { type = "bool" })

function pre_step(self)
  local inputs, p, torque = self.inputs, self.parameters, self.outputs.torque
  local speed, way = math.abs(inputs.speed), inputs.speed < 0 and -1 or 1
  local working, active = p.enable and speed > p.min_speed, false
  for i, demand in ipairs(inputs.demand) do
    local limit = demand
    if working and demand > 0 then
      local radius = p.radius[i]
      local spare_spin = (p.target_slip + way * inputs.slip_ratio[i]) * speed / radius
      limit = -way * inputs.fx[i] * radius + p.inertia[i] * spare_spin / math.max(p.response, self.dt)
    end
    torque[i] = clamp(limit, 0, demand)
    active = active or limit < demand
  end
  self.outputs.active = active
end
