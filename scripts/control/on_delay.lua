---Turns on once a condition has held for `delay`, and off at once.
---@param elapsed number? The last result
---@param condition boolean
---@param delay number s
---@param dt number
---@return number elapsed
---@return boolean on
return function(elapsed, condition, delay, dt)
  if not condition then
    return 0, false
  end
  elapsed = elapsed or 0
  return elapsed + dt, elapsed > delay - 1e-9
end
