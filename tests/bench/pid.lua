-- The library's PID, with all its terms. Its output goes nowhere, so that the drive stays the same.

input("speed", { unit = "m/s" })
output("throttle")

local pid = require("control.pid")({ kp = 0.3, ki = 0.1, kd = 0.02, lag = 0.1, min = 0, max = 1 })

function pre_step(self)
  self.outputs.throttle = pid:update(9, self.inputs.speed, self.dt)
end
