-- `update` has the equations of low_pass.lua and pi.lua in line, since calls are dear.

local exp, max, min = math.exp, math.max, math.min

---@class control.Gains
---@field kp number? [0]
---@field ki number? The same, each second [0]
---@field kd number? On what is measured, so that a new target gives no kick [0]
---@field lag number? Of the derivative's filter, s [0]
---@field min number? Of the output [none]
---@field max number? [none]

---Its gains may be written at any time, with no jump in the integral.
---@class control.Pid
---@field kp number
---@field ki number
---@field kd number
---@field lag number
---@field min number
---@field max number
---@field integral number In the output's unit
---@field rate number Of what is measured, filtered
---@field last number|false What was measured
local Pid = {}
Pid.__index = Pid

---@param target number
---@param measured number
---@param dt number
---@param feedforward number? Is added to the output, within its limits
---@return number output
function Pid:update(target, measured, dt, feedforward)
  local miss, bias, kd, integral = target - measured, feedforward or 0, self.kd, self.integral
  local push, sum = self.kp * miss + bias, integral + self.ki * miss * dt
  if kd ~= 0 then
    local last, rate, lag = self.last, self.rate, self.lag
    if last and dt > 0 then
      local slope = (measured - last) / dt
      rate = lag > 0 and slope + (rate - slope) * exp(-dt / lag) or slope
      self.rate = rate
    end
    push = push - kd * rate
  end
  local output, low, high = sum + push, self.min, self.max
  if output > high then
    sum = min(min(sum, max(integral, high - push)), max(high - bias, 0)) -- the limit may have moved in
    output = high
  elseif output < low then
    sum = max(max(sum, min(integral, low - push)), min(low - bias, 0))
    output = low
  end
  self.integral, self.last = sum, measured
  return output
end

---Starts again, to take over from another controller with no jump.
---@param output number? What it gives while it is on target [0]
function Pid:reset(output)
  self.integral, self.rate, self.last = output or 0, 0, false
end

---A PID controller with anti-windup. Make it at the top of the file.
---@param gains control.Gains?
---@return control.Pid
return function(gains)
  local pid = setmetatable({ kp = 0, ki = 0, kd = 0, lag = 0, min = -math.huge, max = math.huge }, Pid)
  for name, value in next, gains or {} do
    if not rawget(pid, name) or type(value) ~= "number" then
      error(("a pid takes numbers for kp, ki, kd, lag, min and max; got %s = %s"):format(name, value), 2)
    end
    pid[name] = value
  end
  if pid.min > pid.max then
    error("a pid's min is above its max", 2)
  end
  pid:reset()
  return pid
end
