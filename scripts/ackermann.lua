-- Steers any number of wheels about one centre, so that none of them scrubs.
--
-- The centre is abeam of the pivot, the point midway between the unsteered axles. With d the angle
-- on the centre line at the furthest steered axle, L ahead of the pivot, the radius is
-- R = L / tan d. A wheel x ahead of the pivot and y to the left takes atan(x / (R - y)), which is
-- atan2(x sin d, L cos d - y sin d): smooth at d = 0, and past 90 degrees.

input("steering_input", { min = -1, max = 1, doc = "Positive turns left" })
parameter("max_steering_angle", {
  unit = "rad", min = 0, max = "90 deg", default = "30 deg",
  doc = "At full input, on the centre line of the furthest steered axle",
})
parameter("steered", { type = "transform", array = true, doc = "Where each steered wheel is" })
parameter("unsteered", { type = "transform", array = true, doc = "Where the other wheels are" })

output("angles", { unit = "rad", array = true, doc = "One for each steered wheel, in the same order" })

local sin, cos, atan = math.sin, math.cos, math.atan
local ahead, left, reach, max_angle

local function middle_of(axis, ...)
  local first, last = -math.huge, math.huge
  for _, wheels in ipairs({ ... }) do
    for _, wheel in ipairs(wheels) do
      first, last = math.max(first, wheel[axis]), math.min(last, wheel[axis])
    end
  end
  return (first + last) / 2
end

function paused_update(self)
  local steered, unsteered = self.parameters.steered, self.parameters.unsteered
  assert(#steered == #self.outputs.angles, "wire `steered` from the wheels that `angles` goes to")
  local pivot = middle_of("x", #unsteered > 0 and unsteered or steered)
  local centre_line = middle_of("y", steered, unsteered)
  ahead, left, reach, max_angle = {}, {}, 0, self.parameters.max_steering_angle
  for i, wheel in ipairs(steered) do
    ahead[i], left[i] = wheel.x - pivot, wheel.y - centre_line
    reach = math.max(reach, math.abs(ahead[i]))
  end
end

function pre_step(self)
  local angle = self.inputs.steering_input * max_angle
  if reach == 0 and angle ~= 0 and #ahead > 0 then
    error("all its wheels are on one axle; wire `unsteered` from the other wheels' transforms")
  end
  local s, along = sin(angle), reach * cos(angle)
  local angles = self.outputs.angles
  for i = 1, #ahead do
    angles[i] = atan(ahead[i] * s, along - left[i] * s)
  end
end
