-- Drives the bench, and has a field of every type.
input("demand", { unit = "N*m", min = -10, max = 10 })
input("gear", { type = "integer", default = 1 })
input("broken", { type = "bool" })
input("speeds", { unit = "rad/s", array = true })
parameter("way", { type = "enum", choices = { "forward", "reverse" } })
parameter("gain", { type = "table", default = "0 1; 1 1" })
parameter("mount", { type = "transform", default = "1 2 3, 0 0 0.5" })
parameter("offset", { type = "vector", unit = "m", default = "4 0 0" })
output("torque", { unit = "N*m" })
output("tip", { type = "transform" })
output("steps", { type = "integer" })
output("last_dt", { unit = "s" })
output("noise")

local steps = 0

function on_simulation_start()
  print("100% #1")
end

function paused_update(self)
  local offset = self.parameters.offset
  self.outputs.tip = self.parameters.mount * translation(offset.x, offset.y, offset.z)
end

function pre_step(self)
  if self.inputs.broken then error("it broke") end
  local sign = self.parameters.way == "forward" and 1 or -1
  steps = steps + 1
  self.outputs.torque = sign * self.inputs.gear * self.parameters.gain(0.5) * self.inputs.demand
  self.outputs.steps = steps
  self.outputs.last_dt = self.dt
  self.outputs.noise = math.random()
end
