-- Drives a power split whose ring turns with the engine, and whose sun turns backwards through a
-- variator. With k the planetary's ratio and r the variator's, the carrier turns at
-- (k - 1 / r) / (1 + k) times the engine's speed, which passes through zero.
--
-- The pedal opens the throttle and chooses an engine speed. The ratio grows while the engine is
-- above that speed and shrinks while it is below, so the vehicle takes what power there is, and
-- stands still in gear once the pedal is released. While the clutch behind the carrier is open, the
-- ratio follows the wheels, so that it closes without a jolt.

input("pedal", { min = 0, max = 1 })
input("brake", { min = 0, max = 1 })
input("gear_selection", { type = "integer", doc = "Above 0 is forward, 0 neutral, and below 0 reverse" })
input("park", { type = "bool" })
input("engine_speed", { unit = "rpm" })
input("output_speed", { unit = "rpm", doc = "Behind the clutch" })

parameter("planetary_ratio", { min = 0.1, default = 2 })
parameter("min_ratio", { min = 0.01, default = 0.4, doc = "Of the variator" })
parameter("max_ratio", { min = 0.01, default = 3 })
parameter("light_rpm", { unit = "rpm", min = 100, default = 1000, doc = "Held at a light pedal" })
parameter("full_rpm", { unit = "rpm", min = 100, default = 1900, doc = "Held at full pedal" })
parameter("stall_rpm", { unit = "rpm", min = 1, default = 600, doc = "Below this the clutch opens" })
parameter("response", { unit = "s", min = 0.1, default = 0.4, doc = "In which it mends the engine's speed" })
parameter("max_acceleration", {
  unit = "rpm/s", min = 1, default = 220, doc = "The most that a change of ratio asks of the output",
})
parameter("declutch_brake", { min = 0, max = 1, default = 0.25, doc = "The pedal that opens the clutch" })

output("throttle", { min = 0, max = 1 })
output("variator_ratio", { default = 0.5 })
output("engagement", { min = 0, max = 1 })
output("parking", { min = 0, max = 1 })
output("gear", { type = "integer" })
output("ratio", { doc = "The carrier's speed over the engine's" })

local STANDING = 20 -- rpm, of the output; also the slip at which the clutch closes at once
local CLOSING_TIME = 1 -- s, against more slip
local LAUNCH = 0.2 -- the ratio changes as if it were larger by this, or it could not leave zero

local abs, min, max = math.abs, math.min, math.max
local ratio, engagement = 0, 0

-- The next ratio, for an engine that should turn at `target`.
local function regulate(self, way, rpm, target, may_grow)
  local p = self.parameters
  local most = p.max_acceleration / rpm
  local rate = clamp((rpm / target - 1) * (abs(ratio) + LAUNCH) / p.response, -most, may_grow and most or 0)
  return way * max(abs(ratio) + rate * self.dt, 0)
end

function pre_step(self)
  local inputs, p, outputs = self.inputs, self.parameters, self.outputs
  local k, rpm, speed = p.planetary_ratio, max(inputs.engine_speed, 1), inputs.output_speed
  local gear = inputs.park and 0 or clamp(inputs.gear_selection, -1, 1)
  local pedal = inputs.pedal

  if gear == 0 or rpm < p.stall_rpm or inputs.brake > p.declutch_brake then
    ratio, engagement = speed / rpm, 0
  elseif engagement < 1 then
    local matched = abs(ratio * rpm - speed) < STANDING
    ratio, engagement = speed / rpm, matched and 1 or min(engagement + self.dt / CLOSING_TIME, 1)
  elseif ratio * gear < 0 then -- the engine brakes it to a stop first
    ratio, pedal = regulate(self, -gear, rpm, p.full_rpm, true), 0
  elseif pedal == 0 then -- downhill, it gives way only to save the engine
    local racing = rpm > p.full_rpm
    ratio = regulate(self, gear, rpm, racing and p.full_rpm or p.light_rpm, racing)
  else
    ratio = regulate(self, gear, rpm, p.light_rpm + pedal * (p.full_rpm - p.light_rpm), true)
  end
  ratio = clamp(ratio, (k - 1 / p.min_ratio) / (1 + k), (k - 1 / p.max_ratio) / (1 + k))

  outputs.throttle, outputs.engagement, outputs.gear = pedal, engagement, gear
  outputs.ratio, outputs.variator_ratio = ratio, 1 / (k - (1 + k) * ratio)
  outputs.parking = inputs.park and abs(speed) < STANDING and 1 or 0
end
