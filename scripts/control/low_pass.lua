local exp = math.exp

---A first-order lag. The input less its result is a high-pass filter.
---@param value number? The last result; nil starts at the input
---@param input number
---@param lag number The time constant, s
---@param dt number
---@return number value
return function(value, input, lag, dt)
  if value and lag > 0 then
    return input + (value - input) * exp(-dt / lag)
  end
  return input
end
