---Moves towards a target no faster than two rates.
---@param value number? The last result; nil starts at the target
---@param target number
---@param rise number Each second; may be math.huge
---@param fall number Likewise, and positive
---@param dt number
---@return number value
return function(value, target, rise, fall, dt)
  if not value then
    return target
  end
  local most, least = value + rise * dt, value - fall * dt
  return target > most and most or target < least and least or target
end
