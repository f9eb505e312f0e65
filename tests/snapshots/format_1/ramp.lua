-- Counts steps in every kind of data that a state file holds. The file knows this text by its hash.

output("torque", { unit = "N*m" })
parameter("curve", { type = "table", default = "0 0; 1 1" })

local Counter = {}
Counter.__index = Counter

local word, floor = "", math.floor
local place, pose = vector(), translation()

function Counter:add()
  self[#self + 1] = true
  return #self
end

function on_simulation_start(self)
  self.state = { counter = setmetatable({}, Counter), owner = self, outputs = self.outputs }
  self.state.curve, self.state.real, self.state[false] = self.parameters.curve, 0.0, false
end

function pre_step(self)
  local s = self.state
  local count = s.counter:add()
  word, place.x, pose, s.real = word .. "x", place.x + 1, pose * translation(1, 0, 0), s.real + 1
  assert(s.owner == self and s.curve(1) == 1 and s[false] == false)
  assert(#word == count and place.x == count and pose.x == count and floor(s.real) == count)
  s.outputs.torque = count
end
