-- Works a hydrostatic drive as one would an automatic. The pedal asks for an engine speed and a road
-- speed. The ratio moves towards that, first by the pump's stroke and then by the motor's, and gives
-- way once the engine has bogged. In neutral, or under the brake, both strokes are zero: it coasts.

input("throttle", { min = 0, max = 1 })
input("hand_throttle", { min = 0, max = 1, doc = "Raises the engine's speed, and not the road speed" })
input("brake_input", { min = 0, max = 1 })
input("gear_selection", { type = "integer", doc = "Positive is forward, negative reverse, 0 neutral" })
input("park", { type = "bool", doc = "Neutral, with the wheels held" })
input("rpm", { unit = "rpm" })
input("motor_rpm", { unit = "rpm" })

parameter("pump_displacement", { unit = "m^3/rad", min = 1e-9, default = 1e-5 })
parameter("motor_displacement", { unit = "m^3/rad", min = 1e-9, default = 1e-5 })
parameter("idle_rpm", { unit = "rpm", min = 1, default = 800 })
parameter("max_rpm", { unit = "rpm", min = 1, default = 2500, doc = "At full pedal" })
parameter("droop", { unit = "rpm", min = 1, default = 250, doc = "How far short the throttle is wide open" })
parameter("bog", { min = 0, max = 1, default = 0.25, doc = "Share of its speed that the engine may lose" })
parameter("least_stroke", { min = 0.01, max = 1, default = 0.18, doc = "Of the motor, at top speed" })
parameter("lag", { unit = "s", min = 0.1, default = 2, doc = "With which the ratio follows the pedal" })
parameter("max_rate", { unit = "1/s", min = 0, default = 1, doc = "Of the ratio, in pump strokes" })

output("engine_throttle", { min = 0, max = 1 })
output("pump_stroke", { min = -1, max = 1 })
output("motor_stroke", { min = 0, max = 1 })
output("gear", { type = "integer", doc = "1, -1 or 0" })
output("parking_brake", { min = 0, max = 1 })

local ENGINE_LAG = 0.5 -- s
local OVERSPEED = 1.1 -- of max_rpm
local URGENCY = 3 -- with which the ratio saves the engine, 1/s

local low_pass = require("control.low_pass")
local idle, max_rpm, droop, bog, top, lag, max_rate, gearing
local aim -- for the engine, rpm
local ratio -- the pump's stroke over the motor's; nil while it coasts
local gear, parked

function paused_update(self)
  local p = self.parameters
  idle, max_rpm, droop, bog, top = p.idle_rpm, p.max_rpm, p.droop, p.bog, 1 / p.least_stroke
  lag, max_rate, gearing = p.lag, p.max_rate, p.motor_displacement / p.pump_displacement
end

-- A machine that starts on the move does so in its top ratio, with its engine no faster than need be.
function on_simulation_start(self)
  if self.inputs.gear_selection ~= 0 then
    self.outputs.pump_stroke = clamp(self.inputs.gear_selection, -1, 1)
    self.outputs.motor_stroke = self.parameters.least_stroke
  end
end

-- The ratio's size grows no faster than the engine can bear, and shrinks no faster than it can turn.
local function shift(pedal, rpm, dt)
  local side = ratio > 0 and 1 or ratio < 0 and -1 or gear
  local size = side * ratio
  local rate = (side * gear * pedal * top * max_rpm / aim - size) / lag
  rate = rate > max_rate and max_rate or rate < -max_rate and -max_rate or rate
  local urgency = URGENCY * (size + 0.5)
  local least, most = urgency * (rpm / max_rpm - OVERSPEED), urgency * (rpm / aim - 1 + bog)
  size = size + (rate > most and most or rate < least and least or rate) * dt
  ratio = side * (size > top and top or size > 0 and size or 0)
end

function pre_step(self)
  local inputs, outputs, dt = self.inputs, self.outputs, self.dt
  local pedal, hand, rpm, park = inputs.throttle, inputs.hand_throttle, inputs.rpm, inputs.park
  local asked = idle + (pedal > hand and pedal or hand) * (max_rpm - idle)
  aim = low_pass(aim, asked, ENGINE_LAG, dt)
  local lack = (aim - rpm) / droop
  outputs.engine_throttle = lack > 1 and 1 or lack > 0 and lack or 0

  local lever = park and 0 or inputs.gear_selection
  local way = lever > 0 and 1 or lever < 0 and -1 or 0
  if way ~= gear or park ~= parked then
    gear, parked = way, park
    outputs.gear, outputs.parking_brake = way, park and 1 or 0
  end
  if way == 0 or inputs.brake_input > pedal then
    ratio, outputs.pump_stroke, outputs.motor_stroke = nil, 0, 0
    return
  end
  ratio = ratio or gearing * inputs.motor_rpm / math.max(rpm, 1)
  shift(pedal, rpm, dt)
  outputs.pump_stroke = ratio > 1 and 1 or ratio < -1 and -1 or ratio
  outputs.motor_stroke = ratio > 1 and 1 / ratio or ratio < -1 and -1 / ratio or 1
end
