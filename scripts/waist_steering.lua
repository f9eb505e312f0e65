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
output("spool", { min = -1, max = 1, doc = "Or for its valve: that rate's share of max_rate" })

local STANDING = 0.1 -- m/s
local ARRIVED = 1e-3 -- rad

local asked, open = 0, false
local lock, most, lag

function paused_update(self)
  local p = self.parameters
  lock, most, lag = p.max_steering_angle, p.max_rate, p.lag
end

function pre_step(self)
  local inputs, outputs, dt = self.inputs, self.outputs, self.dt
  local wheel, speed = inputs.steering_input, inputs.speed
  local missing = wheel * lock - inputs.angle
  open = wheel ~= asked or speed > STANDING or speed < -STANDING or (open and math.abs(missing) > ARRIVED)
  asked = wheel
  local rate = open and missing / (lag > dt and lag or dt) or 0
  rate = rate > most and most or rate < -most and -most or rate
  outputs.rate, outputs.spool = rate, most > 0 and rate / most or 0
end
