-- Locks each differential whose outputs run apart at low speed. A locked one cannot tell whether
-- it is still needed, so each is released after a while, to see.

input("slip_speed", { unit = "rad/s", array = true, doc = "Of each differential" })
input("common_speed", { unit = "rad/s", array = true, doc = "Likewise, its `speed`" })
input("speed", { unit = "m/s", doc = "Of the vehicle" })

parameter("lock_torque", { unit = "N*m", min = 0, default = 10000 })
parameter("threshold", { unit = "rad/s", min = 0, default = 3, doc = "Slip that it ignores" })
parameter("turn_share", { min = 0, default = 0.4, doc = "And this share of the common speed, for turns" })
parameter("hold_time", { unit = "s", min = 0, default = 4 })
parameter("max_speed", { unit = "m/s", min = 0, default = "40 km/h" })

output("torque", { unit = "N*m", array = true, doc = "For each differential's lock_torque" })

local release_at = {}

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local slow = math.abs(inputs.speed) < p.max_speed
  for i, slip in ipairs(inputs.slip_speed) do
    if math.abs(slip) > p.threshold + p.turn_share * math.abs(inputs.common_speed[i]) then
      release_at[i] = self.time + p.hold_time
    end
    self.outputs.torque[i] = slow and self.time < (release_at[i] or 0) and p.lock_torque or 0
  end
end
