-- Divides the pedal between front and rear wheels as bias : (1 - bias). Whichever gets more gets
-- brake_input * max_torque.

input("brake_input", { min = 0, max = 1, doc = "Brake pedal travel" })
parameter("max_torque", {
  unit = "N*m", min = 0, default = 1000, doc = "On each wheel of the favoured end, at full pedal",
})
parameter("front_rear_bias", { min = 0, max = 1, default = 0.6, doc = "The front's share" })

output("braking_torque_f", { unit = "N*m", doc = "For each front wheel" })
output("braking_torque_r", { unit = "N*m", doc = "For each rear wheel" })

local front, rear -- at full pedal

function paused_update(self)
  local bias = self.parameters.front_rear_bias
  local scale = self.parameters.max_torque / math.max(bias, 1 - bias)
  front, rear = scale * bias, scale * (1 - bias)
end

function pre_step(self)
  local pedal, outputs = self.inputs.brake_input, self.outputs
  outputs.braking_torque_f = pedal * front
  outputs.braking_torque_r = pedal * rear
end
