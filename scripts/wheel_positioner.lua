-- Places the two wheels of one axle, from the origin of their body or of their assembly. A vehicle
-- has one instance for each axle.

parameter("enable", { type = "bool", default = true, doc = "When off, the wheels stay where they are" })
parameter("position", { unit = "m", doc = "The axle, forward of the origin" })
parameter("spacing", { unit = "m", min = 0, default = 1.5, doc = "Between left and right wheels" })
parameter("height", { unit = "m", doc = "The hubs at zero travel, above the origin" })

output("left", { type = "transform", doc = "For the left wheel's transform" })
output("right", { type = "transform", doc = "For the right wheel's transform" })

function paused_update(self)
  local p = self.parameters
  if p.enable then
    self.outputs.left = translation(p.position, p.spacing / 2, p.height)
    self.outputs.right = translation(p.position, -p.spacing / 2, p.height)
  end
end
