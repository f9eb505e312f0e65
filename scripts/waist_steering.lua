-- Steers a machine by bending its waist, as a hydraulic valve would: the further the waist is from
-- the angle that is asked for, the faster it goes. While the machine stands and the steering wheel
-- is left alone the valve stays shut, so a parked machine keeps the pose that it is given.

input("steering_input", { min = -1, max = 1, doc = "Positive turns left" })
input("angle", { unit = "rad", doc = "The waist's position" })
input("speed", { unit = "m/s" })

parameter("max_steering_angle", { unit = "rad", min = 0, default = 0.66 })
parameter("max_rate", { unit = "rad/s", min = 0, default = 0.45, doc = "With the valve wide open" })
parameter("lag", { unit = "s", min = 0, default = 0.2, doc = "With which it closes on the angle" })

output("rate", { unit = "rad/s", doc = "For the waist's motor_speed" })

local STANDING = 0.1 -- m/s
local ARRIVED = 1e-3 -- rad

local asked, open = 0, false

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local missing = inputs.steering_input * p.max_steering_angle - inputs.angle
  open = inputs.steering_input ~= asked or math.abs(inputs.speed) > STANDING
    or (open and math.abs(missing) > ARRIVED)
  asked = inputs.steering_input
  self.outputs.rate = open and clamp(missing / math.max(p.lag, self.dt), -p.max_rate, p.max_rate) or 0
end
