-- Works a controlled differential. Each of two clutches gears one track down against the other, and
-- slips just enough for the difference in speed that is asked for. With `pivot` on, the inner
-- track's brake steers instead, which is tighter but wastes the power. It also works the brakes.

input("steering_input", { min = -1, max = 1, doc = "Positive turns left" })
input("brake_input", { min = 0, max = 1 })
input("pivot", { type = "bool", doc = "Steers by the brakes" })
input("left_speed", { unit = "m/s", doc = "Of the band" })
input("right_speed", { unit = "m/s" })

parameter("steering_ratio", { min = 1, default = 1.6, doc = "Outer over inner speed, at full lock" })
parameter("spacing", { unit = "m", min = 0.01, default = 2, doc = "Between the tracks" })
parameter("max_lateral_acceleration", {
  unit = "m/s^2", min = 0.1, default = 12, doc = "That it asks for, if the tracks did not slip",
})
parameter("brake_torque", { unit = "N*m", min = 0, default = 10000, doc = "On each sprocket" })
parameter("pivot_torque", { unit = "N*m", min = 0, default = 20000, doc = "On the inner one, at full lock" })
parameter("gain", { unit = "s/m", min = 0, default = 0.5, doc = "Engagement for each m/s that is missing" })
parameter("trim", { unit = "1/m", min = 0, default = 8, doc = "The same, each second" })

output("left_clutch", { min = 0, max = 1, doc = "Slows the left track" })
output("right_clutch", { min = 0, max = 1 })
output("left_brake", { unit = "N*m" })
output("right_brake", { unit = "N*m" })

local STANDING = 0.05 -- m/s
local FIRMLY = 1.1 -- at full lock it asks for more than the gears give, so that the clutch closes

local abs, max, min = math.abs, math.max, math.min
local pi = require("control.pi")
local held = 0

function pre_step(self)
  local inputs, p, outputs = self.inputs, self.parameters, self.outputs
  local steering, left, right = inputs.steering_input, inputs.left_speed, inputs.right_speed
  local speed, ratio = abs(left + right) / 2, p.steering_ratio
  local geared = FIRMLY * 2 * speed * (ratio - 1) / (ratio + 1)
  local most = min(geared, p.max_lateral_acceleration * p.spacing / speed)
  local missing = steering * most - (left + right < 0 and left - right or right - left)
  local brake = inputs.brake_input * p.brake_torque
  local turn, pivot = 0, 0

  if inputs.pivot then
    held, pivot = 0, steering * p.pivot_torque
  elseif speed < STANDING then
    held = 0
  else
    held, turn = pi(held, missing, p.gain, p.trim, -1, 1, self.dt)
  end
  outputs.left_clutch, outputs.right_clutch = max(turn, 0), max(-turn, 0)
  outputs.left_brake, outputs.right_brake = max(brake, pivot), max(brake, -pivot)
end
