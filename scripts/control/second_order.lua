local exp, sqrt, sin, cos = math.exp, math.sqrt, math.sin, math.cos

---A second-order lag, which also gives its rate of change.
---@param value number? The last result; nil starts at the input, at rest
---@param rate number? The last rate
---@param input number
---@param frequency number Undamped, Hz
---@param damping number 1 is critical
---@param dt number
---@return number value
---@return number rate
return function(value, rate, input, frequency, damping, dt)
  local w = 6.283185307179586 * frequency
  local a, b = damping * w, w * sqrt(damping < 1 and 1 - damping * damping or damping * damping - 1)
  local c, s -- exp(-a t) times cos(b t) and sin(b t) / b, or their hyperbolic kin
  if b == 0 or damping < 1 then
    local decay = exp(-a * dt)
    c, s = decay * cos(b * dt), decay * (b > 0 and sin(b * dt) / b or dt)
  else
    local slow, fast = exp((b - a) * dt), exp((-b - a) * dt)
    c, s = (slow + fast) / 2, (slow - fast) / (2 * b)
  end
  local miss, speed = value and value - input or 0, rate or 0
  return input + miss * (c + a * s) + speed * s, speed * (c - a * s) - miss * w * w * s
end
