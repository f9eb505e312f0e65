-- Brakes the outer front wheel when the vehicle yaws faster than its steering asks, or faster than
-- its grip can support, or its tail is out. Wire each output to that wheel's braking_torque,
-- with combine="sum".

input("steering_angle", { unit = "rad", array = true, doc = "Of the front wheels" })
input("yaw_rate", { unit = "rad/s" })
input("speed", { unit = "m/s" })
input("lateral_speed", { unit = "m/s" })
input("lateral_acceleration", { unit = "m/s^2" })

parameter("enable", { type = "bool", default = true })
parameter("wheelbase", { unit = "m", min = 0.1, default = 3 })
parameter("threshold", { unit = "rad/s", min = 0, default = 0.05, doc = "Excess yaw that it ignores" })
parameter("max_sideslip", { unit = "rad", min = 0, default = "3 deg" })
parameter("recovery", { unit = "1/s", min = 0, default = 3, doc = "How fast it takes back more than that" })
parameter("gain", { unit = "N*m*s/rad", min = 0, default = 8000 })

output("torque_left", { unit = "N*m" })
output("torque_right", { unit = "N*m" })
output("active", { type = "bool" })

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local angle = 0
  for _, each in ipairs(inputs.steering_angle) do
    angle = angle + each / #inputs.steering_angle
  end
  local torque, way = 0, inputs.yaw_rate < 0 and -1 or 1
  if p.enable and inputs.speed > 3 then
    local asked = way * inputs.speed * math.tan(angle) / p.wheelbase
    local supported = math.abs(inputs.lateral_acceleration) / inputs.speed
    local tail_out = math.max(math.atan(-way * inputs.lateral_speed, inputs.speed) - p.max_sideslip, 0)
    local excess = way * inputs.yaw_rate - clamp(asked, 0, supported) + p.recovery * tail_out
    torque = p.gain * math.max(excess - p.threshold, 0)
  end
  self.outputs.torque_left = way < 0 and torque or 0
  self.outputs.torque_right = way > 0 and torque or 0
  self.outputs.active = torque > 0
end
