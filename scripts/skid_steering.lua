-- Steers by driving the two sides differently, towards a yaw rate. At rest it turns on the spot.

input("throttle", { min = -1, max = 1, doc = "Negative reverses" })
input("steering_input", { min = -1, max = 1, doc = "Positive turns left" })
input("yaw_rate", { unit = "rad/s" })
input("speed", { unit = "m/s" })

parameter("max_yaw_rate", { unit = "rad/s", min = 0, default = 0.7 })
parameter("max_lateral_acceleration", { unit = "m/s^2", min = 0.1, default = 3.5 })
parameter("gain", { unit = "s/rad", min = 0, default = 2, doc = "Throttle for each rad/s of missing yaw" })
parameter("trim", { unit = "1/rad", min = 0, default = 5, doc = "The same, each second" })

output("left", { min = -1, max = 1, doc = "For the left motors' throttles" })
output("right", { min = -1, max = 1 })

local low_pass, pi = require("control.low_pass"), require("control.pi")

local FADING = 0.5 -- s, of what it has learnt, while it goes straight
local held = 0

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local most = math.min(p.max_yaw_rate, p.max_lateral_acceleration / math.abs(inputs.speed))
  local way = inputs.speed < -0.5 and -1 or 1 -- in reverse it follows the arc that a car would
  local missing = way * inputs.steering_input * most - inputs.yaw_rate
  if inputs.steering_input == 0 then
    held = low_pass(held, 0, FADING, self.dt)
  end
  local turn
  held, turn = pi(held, missing, p.gain, p.trim, -1, 1, self.dt)

  local room = 1 - math.abs(turn) -- steering comes before speed
  local on_the_spot = inputs.throttle == 0 and math.abs(inputs.speed) < 0.5
  local drive = clamp(on_the_spot and -inputs.speed or inputs.throttle, -room, room)
  self.outputs.left = clamp(drive - turn, -1, 1)
  self.outputs.right = clamp(drive + turn, -1, 1)
end
