# The fuzzer's input is input.obj.
rate: 60
fleet:
- {blueprint: crate.xml, y0: 2000, set: &hull {shape.kind: hull, shape.size: none, shape.mesh: input.obj}}
- {blueprint: crate.xml, z0: 2000, set: *hull}
world:
  objects: [{hull: input.obj}]
