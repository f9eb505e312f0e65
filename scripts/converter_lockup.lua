-- Closes a torque converter's lock-up clutch once it is nearly coupled, and opens it for shifts,
-- for braking and before the engine would labour.

input("speed_ratio")
input("turbine_speed", { unit = "rpm" })
input("gear", { type = "integer" })
input("shifting", { type = "bool" })
input("brake", { min = 0, max = 1 })

parameter("max_torque", { unit = "N*m", min = 0, default = 1000 })
parameter("min_gear", { type = "integer", min = 1, default = 2 })
parameter("min_speed_ratio", { min = 0, max = 1, default = 0.85 })
parameter("lock_rpm", { unit = "rpm", min = 0, default = 1300, doc = "It opens again at 80 % of this" })
parameter("apply_time", { unit = "s", min = 0.01, default = 0.6 })

output("lockup_torque", { unit = "N*m" })

local rate_limit = require("control.rate_limit")
local applied = 0

function pre_step(self)
  local inputs, p = self.inputs, self.parameters
  local allowed = inputs.gear >= p.min_gear and not inputs.shifting and inputs.brake == 0
  local ready = inputs.speed_ratio > p.min_speed_ratio and inputs.turbine_speed > p.lock_rpm
  local stays = applied > 0 and inputs.turbine_speed > 0.8 * p.lock_rpm
  local wanted = allowed and (ready or stays) and 1 or 0
  applied = rate_limit(applied, wanted, 1 / p.apply_time, math.huge, self.dt)
  self.outputs.lockup_torque = applied * p.max_torque
end
