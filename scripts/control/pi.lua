---Proportional and integral control. The integral stops where it brings the output to a limit.
---@param integral number The last result, in the output's unit
---@param miss number The target less what is measured
---@param kp number
---@param ki number The same, each second
---@param low number
---@param high number
---@param dt number
---@return number integral
---@return number output
return function(integral, miss, kp, ki, low, high, dt)
  local push, sum = kp * miss, integral + ki * miss * dt
  local output = sum + push
  if output > high then
    local most = high - push
    return sum < integral and sum or most > integral and most or integral, high
  elseif output < low then
    local least = low - push
    return sum > integral and sum or least < integral and least or integral, low
  end
  return sum, output
end
