rate: 30
fleet:
- {id: a, blueprint: crate.xml, z0: 2, events: [{when: r/broken, stop: true}]}
- {id: b, blueprint: barrel.xml, x0: 2, vx0: -9, z0: 2}
world:
  objects: [{id: o, box: [6, 4, 1], rotation: [0, 2 deg, 0], velocity: [[0, [0, 0, 0]], [1, [2, 0, 0]]]}]
  ropes: [{id: r, from: {body: b}, to: {object: o, at: [3, 0, 1]}, stiffness: 9000, strength: 90}]
expect:
- {always: r/tension >= 0, until: 1, while: time > 0}
- {at: end, that: a/chassis.z == 1 * b/chassis.z +- 20 %}
