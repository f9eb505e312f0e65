// Worlds, in `drivegraph serve`. `make check` runs this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, drivegraph, folderFor, logOf, read, serve, until, write } from "./rig.js";

const WORLD = `world:  # in tow
  ropes:
  - {id: strap, length: 4.3, from: {body: tug, at: [-2.6, 0, 0]}, to: {body: dead, at: [2.2, 0, 0]}}
expect:
- {at: end, that: strap/distance <= 4.31}
`;
const TOW = `duration: 1
fleet:
- {id: dead, blueprint: awd_4x4.xml, y0: 5, yaw0: 90 deg}
- {id: tug, blueprint: awd_8x8.xml, y0: 13.8, yaw0: 90 deg, preset: sand}
- {id: low, blueprint: crate.xml, x0: 6, y0: 5}
- {id: high, blueprint: crate.xml, x0: 6, y0: 5, z0: 1.6}
${WORLD}`;

async function step(ask, count) {
  for (let i = 0; i < count; i++) await ask("step");
}

test("a world keeps its formation on a new ground, and is saved whole", async (t) => {
  const folder = folderFor(t, { "s.yaml": TOW });
  const { ask } = await serve(t, folder, "s.yaml");
  const road = { surface: "3" };
  assert.deepEqual(await ask("change-ground", { road, x: 50, speed: 9 }), {});
  assert.deepEqual(await ask("set", { vehicle: 3, path: "tuning.mass", text: "90" }), {});
  assert.deepEqual(
    await ask("set", { vehicle: 1, path: "engine_tuning.torque_scale", text: "2" }),
    {},
  );
  assert.deepEqual(await ask("reset"), {});
  await ask("save-tuning", { vehicle: 1, name: "t.yaml", use: true, overwrite: true });
  await ask("save-scene", { name: "s.yaml", overwrite: true });
  assert.ok(read(folder, "s.yaml").includes(WORLD));
  assert.match(read(folder, "s.yaml"), /preset: sand/);
  const wanted = {
    "tug/chassis.x": 50,
    "tug/chassis.vx": 2.5,
    "tug/engine.torque_scale": 2,
    "dead/chassis.x": 50 - 8.8,
    "dead/chassis.yaw": 0,
    "high/chassis.y": -6,
    "high/chassis.z": 3 + 1.5,
    "high/chassis.speed": 0,
    "high/shape.mass": 90,
  };
  const [row] = logOf(folder, "s.yaml", Object.keys(wanted));
  Object.values(wanted).forEach((value, i) => assertNear(row[i], value, 0.01));
  assert.match(drivegraph(folder, "test", "s.yaml"), /1 passed/);
});

test("among objects, vehicles stay where they are on a new ground, and start again on a reload", async (t) => {
  const graph = '<graph extends="awd_4x4.xml"/>';
  const scene = `fleet: [{id: v, blueprint: g.xml, x0: 30, z0: 2, vx0: 5}]
world: {objects: [{box: [20, 6, 1], position: [30, 0, 0.5]}]}`;
  const folder = folderFor(t, { "s.yaml": scene, "g.xml": graph });
  const { ask, now } = await serve(t, folder, "s.yaml");
  await ask("pause", { paused: true });
  const before = await now();
  await ask("poll", { run: (await ask("describe")).run, controls: { throttle: 1 } });
  await step(ask, 10);
  write(folder, "g.xml", `${graph}\n`);
  await until(async () => (await ask("poll")).reloads);
  assertNear((await now())["chassis.pose.x"], before["chassis.pose.x"] + 5 / 200, 0.005);
  await ask("change-ground", { road: { surface: "-2" } });
  await ask("pause", { paused: true });
  for (const name of ["chassis.pose.x", "chassis.pose.z"])
    assertNear((await now())[name], before[name], 0.01);
});

test("a world goes on after its scene has stopped, and any of its vehicles can be driven", async (t) => {
  const crates = Array.from({ length: 12 }, (_, i) => `- {blueprint: crate.xml, y0: ${3 + 2 * i}}`);
  const scene = `rate: 30
fleet:
${crates.join("\n")}
- {blueprint: awd_4x4.xml, events: [{when: time > 0, stop: true}]}
world:
  objects: [{id: wall, box: [1, 1, 1], position: [0, -9, 0]}, {id: ball, sphere: 1, position: [9, 0, 5], velocity: [3, 0, 0]}]
  ropes: [{id: tether, from: {body: "12"}, to: {at: [-5, 0, 0.4]}}]`;
  const { ask, now } = await serve(t, folderFor(t, { "s.yaml": scene }), "s.yaml");
  await step(ask, 2);
  const { run } = await ask("describe");
  for (let i = 0; i < 28; i++) {
    await ask("poll", {
      run,
      next: 1e9,
      vehicle: 12,
      controls: { throttle: 0.5, gear_selection: 1 },
    });
    await ask("step");
  }
  const frame = await now();
  assertNear(frame["ball.pose.x"], 9 + 3, 1e-6);
  assert.equal(frame["wall.pose.x"], undefined);
  assert.ok(frame["tether/tension"] > 1000);
  assertNear(frame["tether.from.x"] - frame["tether.to.x"], frame["tether.length"], 0.01);
});

test("a page gets each piece of a rut once, and none after a reset", async (t) => {
  const scene = "rate: 30\nmaterial: clay\nfleet: [{blueprint: awd_4x4.xml, vx0: 9}]\nworld: {}";
  const { ask } = await serve(t, folderFor(t, { "s.yaml": scene }), "s.yaml");
  const rutsFrom = async (nextRut) =>
    (await ask("poll", { run: (await ask("describe")).run, nextRut })).ruts;
  await step(ask, 6);
  const { next } = await rutsFrom(0);
  assert.ok(next >= 4);
  for (const from of [next, 1e15, -1]) assert.deepEqual(await rutsFrom(from), { next, series: [] });
  await step(ask, 6);
  const later = await rutsFrom(next);
  assert.ok(later.next > next && later.series[0].base > 0.2, "the first time is a new one");
  await ask("reset");
  assert.deepEqual(await rutsFrom(0), { next: 0, series: [] });
});
