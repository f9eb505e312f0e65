---Turns on above `high`, and off below `low`.
---@param on boolean? The last result
---@param input number
---@param low number
---@param high number
---@return boolean on
return function(on, input, low, high)
  return input > high or (on and input >= low) or false
end
