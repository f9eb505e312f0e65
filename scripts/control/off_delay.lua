---Turns on at once, and off once a condition has been false for `delay`.
---@param left number? The last result
---@param condition boolean
---@param delay number s
---@param dt number
---@return number left
---@return boolean on
return function(left, condition, delay, dt)
  if condition then
    return delay, true
  elseif left and left > 1e-9 then
    return left - dt, true
  end
  return 0, false
end
