-- Follows a torque curve, and keeps the integral of the throttle.
parameter("curve", { type = "table", unit = "rad/s, N*m" })
input("throttle", { min = 0, max = 1 })
input("speed", { unit = "rad/s" })
output("half", { unit = "N*m" })
output("other_half", { unit = "N*m" })
output("effort", { unit = "s" })

function on_simulation_start(self)
  self.state.log = { effort = 0 }
end

function pre_step(self)
  local torque = self.inputs.throttle * self.parameters.curve(self.inputs.speed)
  self.outputs.half, self.outputs.other_half = torque / 2, torque / 2
  self.state.log.effort = self.state.log.effort + self.inputs.throttle * self.dt
  self.outputs.effort = self.state.log.effort
end
