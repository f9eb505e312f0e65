// What `drivegraph serve` saves, and what it refuses to replace. `make check` runs this.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drivegraph, folderFor, logOf, read, serve, SOURCE, until, write } from "./rig.js";

const PICKUP = "fleet: [{id: car, blueprint: awd_4x4.xml}]\n";
const RAMP = { ramp: { x_start: 10, x_top: 20, height: 2, lip: 5 } };
const BIAS = "braking_tuning.front_rear_bias";
const OVER = { name: "s.yaml", overwrite: true };

const BLOCK_SCENE = `# Überfahrt
label: Hügel # stays
grade: 1 %
road:
  patches: [{x: [12, 30], mu: 0.3}] # ice
fleet:
- z0: 9
  settle: false
  blueprint: awd_4x4.xml
  set:
    brakes.front_rear_bias: 0.7
  inputs:
    vehicle_control.throttle:
    - [0, 0]
log: [chassis.x]
`;

const SAVED_BLOCK_SCENE = `# Überfahrt
label: Hügel # stays
road:
  patches: [{x: [12, 30], mu: 0.3}] # ice
  ramp: {x_start: 10, x_top: 20, height: 2, lip: 5}
fleet:
- blueprint: awd_4x4.xml
  set:
    braking_tuning.front_rear_bias: 0.55
  inputs:
    vehicle_control.throttle:
    - [0, 0]
  vx0: 36 km/h
log: [chassis.x]
`;

const FLOW_SCENE = `{"road": {"step": {"x": 1, "height": 1}, "mu": 0.3}, "fleet": [
  {"blueprint": "awd_4x4.xml", "vx0": 3, "set": {}, "z0": 9}]}`;

for (const [style, text, saved] of [
  ["block style", BLOCK_SCENE, SAVED_BLOCK_SCENE],
  ["CR LF", BLOCK_SCENE.replaceAll("\n", "\r\n"), SAVED_BLOCK_SCENE.replaceAll("\n", "\r\n")],
  ["flow style", FLOW_SCENE],
])
  test(`a scene in ${style} is saved with its changes, and the rest as it was`, async (t) => {
    const folder = folderFor(t, { "s.yaml": text });
    const { ask } = await serve(t, folder, "s.yaml");
    assert.deepEqual(await ask("change-ground", { road: RAMP, speed: 36 }), {});
    await ask("set", { path: BIAS, text: "0.55" });
    assert.deepEqual(await ask("save-scene", { name: "new.yaml" }), { saved: "new.yaml" });
    assert.equal(read(folder, "s.yaml"), text);
    if (saved) assert.equal(read(folder, "new.yaml"), saved);
    assert.match(drivegraph(folder, "ground", "new.yaml", "--at", "22,0"), /^22,0,2,0,0,1,0.3$/m);
    const [[speed, bias]] = logOf(folder, "new.yaml", ["chassis.speed", BIAS]);
    assert.deepEqual([speed.toFixed(6), bias], ["10.000000", 0.55]);
  });

for (const [encoding, mark] of [
  ["utf8", "\ufeff"],
  ["utf16le", "\ufeff"],
  ["latin1", ""],
])
  test(`a scene in ${encoding} is saved in plain UTF-8`, async (t) => {
    const folder = folderFor(t, { "s.yaml": Buffer.from(mark + BLOCK_SCENE, encoding) });
    const { ask } = await serve(t, folder, "s.yaml");
    assert.deepEqual(await ask("save-scene", { name: "new.yaml" }), { saved: "new.yaml" });
    assert.equal(read(folder, "new.yaml"), BLOCK_SCENE);
  });

// ---- Anchors, aliases and merge keys ----

const SETTING = `{chassis.mass: 2 t, ${BIAS}: 0.6}`;
const CAR = "blueprint: awd_4x4.xml";

/** Each has two vehicles of 2 t with a bias of 0.6, at a height that a new ground drops. */
const SHARING = {
  "a merge of a vehicle": `- &car\n  ${CAR}\n  z0: 3\n  set: ${SETTING}\n- <<: *car\n  y0: 9\n`,
  "a merge of one in flow style": `- &car {${CAR}, z0: 3, set: ${SETTING}}\n- {<<: *car}\n`,
  "an anchor within a merge": `- <<: &car {${CAR}, z0: 3, set: ${SETTING}}\n- <<: [*car]\n`,
  "an alias of a vehicle": `- &car {${CAR}, z0: 3, set: ${SETTING}}\n- *car\n`,
  "an alias of its set": `- {${CAR}, z0: &z 3, set: &s ${SETTING}}\n- {${CAR}, z0: *z, set: *s}\n`,
  "an alias of a value": `- {${CAR}, set: {chassis.mass: &m 2 t, ${BIAS}: &b 0.6}}
- {${CAR}, set: {chassis.mass: *m, ${BIAS}: *b}}\n`,
  "a merge within set": `- {${CAR}, set: &s {chassis.mass: 2 t, brakes.front_rear_bias: 0.6}}
- {${CAR}, set: {<<: *s}}\n`,
  "a shared tuning, and no set": `- &car {${CAR}, tuning: ${SETTING}}\n- <<: *car\n`,
};

for (const [form, fleet] of Object.entries(SHARING))
  test(`with ${form}, a change to one vehicle is saved for that one alone`, async (t) => {
    const folder = folderFor(t, {});
    const { ask } = await serve(t, write(folder, "s.yaml", `fleet:\n${fleet}`), "s.yaml");
    for (const vehicle of [1, 0]) {
      write(folder, "s.yaml", `fleet:\n${fleet}`);
      assert.deepEqual(await ask("change-ground", { road: RAMP, x: -5 }), {});
      await ask("set", { vehicle, path: BIAS, text: "0.45" });
      assert.deepEqual(await ask("save-scene", OVER), { saved: "s.yaml" });
      const columns = (path) => logOf(folder, "s.yaml", [path])[0];
      assert.deepEqual(columns(BIAS), vehicle ? [0.6, 0.45] : [0.45, 0.6]);
      assert.deepEqual(columns("chassis.mass"), [2000, 2000]);
      assert.deepEqual(columns("chassis.y").map(Math.round).map(Math.abs), [0, 6]);
      assert.doesNotMatch(read(folder, "s.yaml"), /z0/);
    }
  });

test("a fleet still shares what it did, once it is saved", async (t) => {
  const fleet = (first, second) => `fleet:
- &truck # all are like this
  id: a
  ${CAR}${first}
- <<: *truck
  id: b${second}
`;
  const folder = folderFor(t, { "s.yaml": fleet("", "") });
  const { ask } = await serve(t, folder, "s.yaml");
  await ask("set", { path: BIAS, text: "0.45" });
  await ask("save-scene", OVER);
  assert.equal(read(folder, "s.yaml"), fleet(`\n  set: {${BIAS}: 0.45}`, "\n  set: {}"));
});

// ---- What is saved acts ----

test("the panel follows a timeline, and a change that takes its place is saved so", async (t) => {
  const MASS = "tool_control.bucket_mass";
  const folder = folderFor(t, { "s.yaml": read(SOURCE, "examples/loading.yaml") });
  const { ask } = await serve(t, folder, "s.yaml");
  const shown = async () => (await ask("values")).values[MASS].numbers[0];
  const stepThrice = async () => [await ask("step"), await ask("step"), await ask("step")];
  assert.deepEqual((await ask("describe")).entries, [{ timed: { [MASS]: true }, preset: "none" }]);
  await stepThrice();
  assert.equal(await shown(), 1600 + (3000 / 2) * (2 / 60));
  await ask("set", { path: MASS, text: "3 t" });
  await ask("set", { path: MASS });
  await stepThrice();
  assert.equal(await shown(), 1650, "taken back, it is the timeline's again");
  await ask("save-tuning", { name: "t.yaml" });
  assert.equal(read(folder, "t.yaml"), "{}\n", "a timeline's passing value is no tuning");

  await ask("set", { path: MASS, text: "3 t" });
  const { notes } = await ask("save-scene", { name: "s.yaml" });
  assert.deepEqual(notes, [`The scene loses its timeline of ${MASS}.`]);
  await ask("save-scene", OVER);
  assert.deepEqual(logOf(folder, "s.yaml", [MASS], 2), [[3000], [3000], [3000]]);
  assert.match(read(folder, "s.yaml"), /ram_speed: \[\[8, 0\]/);
  assert.deepEqual((await ask("describe")).entries, [{ timed: {}, preset: "none" }]);
});

const SHAFTS = `<graph>
  <shaft name="a" inertia="1"/> <shaft name="b" inertia="1"/>
  <interface name="mine">
    <parameter name="first" to="a.inertia"/> <parameter name="both" to="*.inertia"/>
  </interface>
</graph>`;
const INERTIAS = ["a.inertia", "b.inertia"];

/** Each is a vehicle's keys, and the inertia that they give b. */
const RIVALS = [
  ["set: {mine.first: 2}", 1],
  ["set: {a: {inertia: 2}, b: {inertia: 3}}", 3],
  ["set: {mine.both: 2}", 2],
  ["set: {'*.inertia': 2}", 2],
  ["set: {a.inertia b.inertia: 2}", 2],
  ["inputs: {a.inertia: 2}", 1],
  ["inputs: {mine.both: [[0, 2], [1, 3]]}", 3],
  ["inputs: {'*.inertia': [[0, 2], [1, 3]]}", 3],
];

for (const [what, name] of [
  ["scene", "s.yaml"],
  ["tuning", "t.yaml"],
])
  test(`a saved ${what} acts, however the scene named the same field`, async (t) => {
    const scene = (keys) => `fleet: [{blueprint: g.xml, tuning: t.yaml, ${keys}}]`;
    const folder = folderFor(t, { "g.xml": SHAFTS, "s.yaml": scene(""), "t.yaml": "{}" });
    const { ask } = await serve(t, folder, "s.yaml");
    for (const [keys, other] of RIVALS) {
      write(write(folder, "t.yaml", "{}"), "s.yaml", scene(keys));
      await ask("reset");
      for (const value of [5, 1]) {
        await ask("set", { path: "mine.first", text: String(value) });
        assert.deepEqual(await ask(`save-${what}`, { name, overwrite: true }), { saved: name });
        assert.deepEqual(logOf(folder, "s.yaml", INERTIAS, 2).at(-1), [value, other], keys);
      }
    }
  });

test("changes that share a field are taken back and saved in their order", async (t) => {
  const folder = folderFor(t, { "g.xml": SHAFTS });
  const { ask, valueOf } = await serve(t, folder, "g.xml");
  await ask("set", { path: "mine.both", text: "2" });
  await ask("set", { path: "mine.first", text: "3" });
  await ask("set", { path: "mine.both" });
  assert.equal(await valueOf("mine.first"), "3");
  await ask("set", { path: "mine.first" });
  assert.equal(await valueOf("mine.first"), "1");
  await ask("set", { path: "mine.both", text: "2" });
  await ask("set", { path: "mine.first", text: "3" });
  await ask("save-scene", { name: "s.yaml" });
  assert.deepEqual(logOf(folder, "s.yaml", INERTIAS), [[3, 2]]);
});

test("a tuning becomes the vehicle's, and an earlier Save scene does not beat it", async (t) => {
  const folder = folderFor(t, { "s.yaml": PICKUP });
  const { ask, valueOf } = await serve(t, folder, "s.yaml");
  const TORQUE = "braking_tuning.max_torque";
  await ask("set", { path: BIAS, text: "0.55" });
  await ask("set", { path: TORQUE, text: "1234" });
  await ask("save-scene", OVER);
  await ask("change-ground", { road: RAMP });
  await ask("set", { path: BIAS, text: "0.45" });
  const request = { name: "t.yaml", use: true };
  assert.deepEqual(await ask("save-tuning", request), {
    notes: [BIAS, TORQUE].map((path) => `The scene leaves ${path} to the tuning.`),
  });
  assert.deepEqual(readdirSync(folder), ["s.yaml"]);
  await ask("save-tuning", { ...request, overwrite: true });
  assert.equal(read(folder, "s.yaml"), PICKUP.replace("}", ", tuning: t.yaml}"));
  assert.deepEqual(logOf(folder, "s.yaml", [BIAS, TORQUE]), [[0.45, 1234]]);
  write(folder, "t.yaml", `${TORQUE}: 999`);
  await until(async () => (await valueOf(TORQUE)) === "999");
  assert.equal((await ask("ground")).kind, "ramp");
});

test("a tuning that is shared acts at once on the others, or is refused for them", async (t) => {
  const scene = (other) =>
    `fleet: [{${CAR}, tuning: t.yaml}, {id: other, blueprint: ${other}, tuning: ./t.yaml}]`;
  const folder = folderFor(t, { "s.yaml": scene("g.xml"), "g.xml": SHAFTS, "t.yaml": "# none" });
  const { ask } = await serve(t, folder, "s.yaml");
  const request = { name: "t.yaml", overwrite: true };
  await ask("set", { path: BIAS, text: "0.45" });
  assert.match((await ask("save-tuning", request)).error, /braking_tuning/);
  assert.equal(read(folder, "t.yaml"), "# none");
  write(folder, "s.yaml", scene("awd_4x4.xml"));
  await ask("reset");
  assert.deepEqual((await ask("save-tuning", { name: "t.yaml" })).notes, ["It tunes other too."]);
  await ask("save-tuning", request);
  await until(async () => (await ask("values", { vehicle: 1 })).values[BIAS].text === "0.45");
});

// ---- What is not replaced ----

test("it writes only in the scene's folder, and over nothing unasked", async (t) => {
  const outer = folderFor(t, { "outside.yaml": "chassis.mass: 2 t" });
  const folder = join(outer, "inner");
  mkdirSync(folder);
  write(folder, "s.yaml", PICKUP);
  symlinkSync("../outside.yaml", join(folder, "link.yaml"));
  symlinkSync("../absent.yaml", join(folder, "loose.yaml"));
  const { ask } = await serve(t, outer, "inner/s.yaml");
  const names = ["../t.yaml", join(outer, "t.yaml"), "..\\t.yaml", ".t.yaml", "t.lua", ""];
  for (const name of [...names, "loose.yaml"])
    assert.ok((await ask("save-tuning", { name, overwrite: true })).error, name);
  assert.deepEqual(await ask("save-scene", { name: "s.yaml" }), { exists: "s.yaml" });
  assert.deepEqual(await ask("save-tuning", { name: "link.yaml" }), { exists: "link.yaml" });
  await ask("set", { path: BIAS, text: "0.55" });
  await ask("save-tuning", { name: "link.yaml", overwrite: true });
  assert.match(read(folder, "link.yaml"), /front_rear_bias: 0.55/);
  assert.equal(read(outer, "outside.yaml"), "chassis.mass: 2 t");
  assert.equal(read(folder, "s.yaml"), PICKUP);
  assert.deepEqual(readdirSync(outer).sort(), ["inner", "outside.yaml"]);
  assert.deepEqual(readdirSync(folder).sort(), ["link.yaml", "loose.yaml", "s.yaml"]);
});

test("a file is replaced only by one of its own kind", async (t) => {
  const neither = { "ci.yaml": "jobs: {test: {run: make}}", "list.yaml": "- 1", "no.yaml": "# x" };
  const scenes = { "s.yaml": PICKUP.replace("}", ", tuning: t.yaml}"), "other.yaml": PICKUP };
  const tunings = { "t.yaml": "{}", "heavy.yaml": "chassis: {mass: 2 t}" };
  const folder = folderFor(t, { ...neither, ...scenes, ...tunings });
  symlinkSync("s.yaml", join(folder, "link.yaml"));
  const { ask } = await serve(t, folder, "s.yaml");
  for (const [what, kept] of [
    ["tuning", { ...neither, ...scenes, "link.yaml": scenes["s.yaml"] }],
    ["scene", { ...neither, ...tunings }],
  ])
    for (const [name, text] of Object.entries(kept)) {
      const { error } = await ask(`save-${what}`, { name, overwrite: true });
      assert.match(error, new RegExp(`${name} is not a ${what}`));
      assert.equal(read(folder, name), text);
    }
  assert.ok((await ask("save-tuning", { name: "heavy.yaml", overwrite: true })).saved);
  assert.ok((await ask("save-scene", { name: "other.yaml", overwrite: true })).saved);
});

test("a scene is not saved over a typo, but is if its file has gone", async (t) => {
  const folder = folderFor(t, { "s.yaml": PICKUP });
  const { ask } = await serve(t, folder, "s.yaml");
  await ask("change-ground", { road: RAMP });
  write(folder, "s.yaml", `${PICKUP}label: [new`);
  assert.match((await ask("save-scene", OVER)).error, /s\.yaml:\d: not valid YAML/);
  assert.equal(read(folder, "s.yaml"), `${PICKUP}label: [new`);
  rmSync(join(folder, "s.yaml"));
  assert.deepEqual(await ask("save-scene", OVER), { saved: "s.yaml" });
  assert.match(read(folder, "s.yaml"), /id: car[^]*ramp/);
});

// ---- Terrain ----

const gridAt = (height, x = 500000, y = 4000000) =>
  `ncols 2\nnrows 2\nxllcenter ${x}\nyllcenter ${y}\ncellsize 100\n` +
  `${height} ${height}\n`.repeat(2);

test("a terrain is copied in, and entered at its middle", async (t) => {
  const folder = folderFor(t, {});
  const { ask, now, upload } = await serve(t, folder, "awd_4x4.xml");
  assert.deepEqual(await upload({ name: "a map.asc" }, gridAt(70)), { saved: "a map.asc" });
  assert.deepEqual(await upload({ name: "a map.asc" }, gridAt(70)), { exists: "a map.asc" });
  assert.match((await upload({ name: "../map.asc" }, gridAt(70))).error, /plain name/);
  assert.deepEqual(await ask("terrains"), { names: ["a map.asc"] });
  assert.deepEqual(await ask("change-ground", { road: { terrain: "a map.asc" } }), {});
  const frame = await now();
  assert.ok(
    Math.abs(frame["chassis.pose.x"] - 500050) < 1 && Math.abs(frame["chassis.pose.z"] - 70) < 1,
  );
  assert.deepEqual(readdirSync(folder), ["a map.asc"]);
});

test("a terrain is read before it replaces anything", async (t) => {
  const scene = `road: {terrain: used.asc}\nfleet: [{${CAR}, x0: 500050, y0: 4000050}]`;
  const files = { "s.yaml": scene, "spare.asc": gridAt(70), "used.asc": gridAt(70) };
  const folder = folderFor(t, files);
  const { now, upload } = await serve(t, folder, "s.yaml");
  const replace = (name, body) => upload({ name, overwrite: true }, body);
  for (const name of ["used.asc", "spare.asc", "n.png", "n.tif", "n.obj", "n.bin"])
    assert.match((await replace(name, gridAt(70).slice(0, -6))).error, /was not copied/, name);
  assert.deepEqual(Object.fromEntries(readdirSync(folder).map((n) => [n, read(folder, n)])), files);
  const yUp = "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 3 2\n";
  assert.deepEqual(await replace("n.obj", yUp), { saved: "n.obj" });
  assert.deepEqual(await replace("used.asc", gridAt(80)), { saved: "used.asc" });
  await until(async () => (await now())["chassis.pose.z"] > 79);
});

test("a terrain keeps the units of its .prj, or those that the scene gives it", async (t) => {
  const scene = `road: {terrain: old.asc, height_unit: ft}\nfleet: [{${CAR}}]`;
  const folder = folderFor(t, { "s.yaml": scene, "old.asc": gridAt(1000) });
  const { ask, now, upload } = await serve(t, folder, "s.yaml");
  const assertStandsAt = async (terrain, height) => {
    assert.deepEqual(await ask("change-ground", { road: { terrain } }), {});
    assert.ok(Math.abs((await now())["chassis.pose.z"] - height) < 1, terrain);
  };
  const copy = (prj) => upload({ name: "new.asc", projection: prj.length }, gridAt(2000) + prj);
  await assertStandsAt("old.asc", 304.8);
  assert.match((await copy("no map")).error, /new\.prj:1/);
  assert.deepEqual(readdirSync(folder).sort(), ["old.asc", "s.yaml"]);
  assert.deepEqual(await copy("Projection UTM\nZone 33\nZunits FEET\nUnits METERS\n"), {
    saved: "new.asc",
  });
  await assertStandsAt("new.asc", 609.6);
  assert.deepEqual((await copy("")).notes, ["new.prj stays, and is read with it."]);
  await upload({ name: "plain.asc" }, gridAt(70));
  await assertStandsAt("plain.asc", 70);
});
