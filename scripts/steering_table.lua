-- Steers the two wheels of one axle as a linkage was measured to. A vehicle has one instance for
-- each steered axle.

input("steering_input", { min = -1, max = 1, doc = "Positive turns left" })
parameter("left_table", { type = "table", unit = "rad", doc = "The left wheel's angle against the input" })
parameter("right_table", { type = "table", unit = "rad", doc = "The right wheel's" })

output("left", { unit = "rad", doc = "For the left wheel's steering_angle" })
output("right", { unit = "rad", doc = "For the right wheel's" })

local left, right

function paused_update(self)
  left, right = self.parameters.left_table, self.parameters.right_table
end

function pre_step(self)
  local steering, outputs = self.inputs.steering_input, self.outputs
  outputs.left = left(steering)
  outputs.right = right(steering)
end
