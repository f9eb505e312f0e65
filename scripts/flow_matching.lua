-- Strokes a pump to give the oil that its compensated valves ask for. It gives a little less, so the
-- pressure is what the loads need, and the relief valve opens only when one of them stalls.

input("spool", { array = true, doc = "Of each valve" })
input("speed", { unit = "rad/s", doc = "Of the pump" })

parameter("flow_a", { unit = "m^3/s", array = true, doc = "Each valve's rated_flow" })
parameter("flow_b", { unit = "m^3/s", array = true, doc = "The same, for a negative spool" })
parameter("displacement", { unit = "m^3/rad", min = 1e-9, default = 1e-5 })
parameter("share", { min = 0, default = 0.95, doc = "Of what they ask for" })

output("stroke", { min = 0, max = 1 })

local LEAST = 1e-3 -- rad/s; less would only pump the line up against valves that are all but shut

local forward, backward = {}, {} -- the shaft speed that each valve needs, wide open, at full stroke

function paused_update(self)
  local p = self.parameters
  for i = 1, #p.flow_a do
    forward[i], backward[i] = p.share * p.flow_a[i] / p.displacement, p.share * p.flow_b[i] / p.displacement
  end
end

function pre_step(self)
  local inputs = self.inputs
  local spools, speed, needed = inputs.spool, inputs.speed, 0
  for i = 1, #forward do
    local spool = spools[i]
    needed = needed + spool * (spool > 0 and forward[i] or -backward[i])
  end
  self.outputs.stroke = needed < LEAST and 0 or needed < speed and needed / speed or 1
end
