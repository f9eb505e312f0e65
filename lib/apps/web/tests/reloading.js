// What `drivegraph serve` does as files change. `make check` runs this.
import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { folderFor, logOf, read, serve, SOURCE, until, write } from "./rig.js";

const BIAS = "braking_tuning.front_rear_bias";

const GRAPH = `<graph name="g" extends="${join(SOURCE, "graphs/awd_4x4.xml")}">
  <script name="s" file="s.lua"/>
  <interface name="mine"><output name="answer" from="s.answer"/></interface>
</graph>`;
const script = (body) => `output("answer", {})\nfunction pre_step(self) ${body} end\n`;

test("files reload, and while one is wrong the last good vehicle runs on", async (t) => {
  const scene = "fleet: [{blueprint: g.xml, vx0: 20}]";
  const folder = folderFor(t, {
    "s.yaml": scene,
    "g.xml": GRAPH,
    "s.lua": script("self.outputs.answer = 1"),
  });
  const { ask, complains, now, valueOf } = await serve(t, folder, "s.yaml");
  const { run } = await ask("describe");
  await ask("poll", { run, controls: { throttle: 0 } });
  await ask("set", { path: BIAS, text: "0.55" });

  write(folder, "s.lua", script("error('no')"));
  await complains(/s\.lua:2/);
  const before = await now();
  await until(async () => (await now()).time > before.time);
  write(folder, "s.lua", script("self.outputs.answer = 2"));
  await until(async () => (await now())["mine.answer"] === 2);
  write(folder, "m.lua", "return 20");
  write(folder, "s.lua", `local m = require("m")\n${script("self.outputs.answer = m")}`);
  await until(async () => (await now())["mine.answer"] === 20);
  write(folder, "m.lua", "return 21");
  await until(async () => (await now())["mine.answer"] === 21);
  assert.equal((await ask("describe")).run, run, "a script is replaced in the running vehicle");

  write(folder, "g.xml", GRAPH.replace("s.lua", "later.lua"));
  await complains(/g\.xml:2: cannot find/);
  await ask("pause", { paused: true });
  const there = (await now())["chassis.pose.x"];
  write(folder, "later.lua", script("self.outputs.answer = 3"));
  await until(async () => (await ask("poll")).run !== run);
  const after = await now();
  assert.ok(there > 3 && Math.abs(after["chassis.pose.x"] - there) < 0.1, "it stays where it was");
  assert.deepEqual(
    [after["mine.answer"], await valueOf(BIAS), (await ask("poll")).problem],
    [3, "0.55", ""],
  );
});

test("a ground that is not saved outlasts all changes to the scene's file", async (t) => {
  const scene = "grade: 1 %\nbank: 1 %\nfleet:\n- blueprint: awd_4x4.xml\n";
  const folder = folderFor(t, { "s.yaml": scene });
  const { ask, complains, now } = await serve(t, folder, "s.yaml");
  const seen = async () => [
    (await ask("ground")).kind,
    Math.round((await now())["chassis.pose.x"]),
  ];
  await ask("change-ground", { road: { hill: { height: 2, center: [90, 0], sigma: 9 } }, x: 7 });
  await ask("pause", { paused: true });
  const [{ run }, made] = [await ask("describe"), await seen()];
  assert.equal(made[1], 7);

  write(folder, "s.yaml", `${scene}lable: x\n`);
  await complains(/^s\.yaml:5: .*lable/);
  write(folder, "s.yaml", `${scene}label: [`);
  await complains(/not valid YAML/);
  write(folder, "s.yaml", scene);
  await complains(/^$/);
  assert.equal((await ask("describe")).run, run, "the same text starts nothing again");
  write(folder, "s.yaml", `${scene}label: new\nmu: 0.4\n`);
  await until(async () => (await ask("describe")).scene.label === "new");
  assert.deepEqual([await seen(), (await ask("ground")).areas[0].mu], [made, 0.4]);

  await ask("save-tuning", { name: "t.yaml", use: true });
  assert.doesNotMatch(read(folder, "s.yaml"), /hill/);
  await ask("change-ground");
  assert.notEqual((await seen())[0], made[0]);
  assert.equal((await ask("describe")).unsavedGround, false);
});

const SHIPPED = ["graphs", "components", "scripts"].flatMap((folder) =>
  readdirSync(join(SOURCE, folder), { recursive: true }).map((name) => join(folder, name)),
);
const shipped = (name) =>
  read(
    SOURCE,
    SHIPPED.find((path) => basename(path) === name),
  );

test("while a file is away, no other of its name is loaded", async (t) => {
  const library = folderFor(t, { "curve.csv": "500,50\n4000,50\n", "t.yaml": "{}" });
  const own = {
    ...Object.fromEntries(
      ["awd_4x4.xml", "brake_bias.lua", "pickup_wheel.xml"].map((name) => [name, shipped(name)]),
    ),
    "curve.csv": "500,300\n4000,300\n",
    "t.yaml": "engine.torque_table: curve.csv",
  };
  const scene = "fleet: [{blueprint: awd_4x4.xml, tuning: t.yaml}]";
  const folder = folderFor(t, { "s.yaml": scene, ...own });
  const { ask, complains, valueOf } = await serve(t, folder, "s.yaml", {
    DRIVEGRAPH_PATH: library,
  });
  for (const name of Object.keys(own)) {
    const { reloads, run } = await ask("poll");
    renameSync(join(folder, name), join(folder, "away"));
    assert.match((await ask("reset")).error, /has gone/);
    await complains(new RegExp(`^${name}: the file has gone`));
    const status = await ask("poll");
    assert.deepEqual([status.reloads, status.run, status.lacksFile], [reloads, run, true]);
    renameSync(join(folder, "away"), join(folder, name));
    await complains(/^$/);
  }
  rmSync(join(folder, "curve.csv"));
  assert.deepEqual(await ask("reset", { forget: true }), {});
  assert.equal(await valueOf("engine_tuning.torque_table"), "500 50; 4000 50");
});

test("a script's new default acts, and so does a new script that hides another", async (t) => {
  const answering = (value) =>
    `parameter("p", {default = ${value}})\n${script("self.outputs.answer = self.parameters.p")}`;
  const library = folderFor(t, { "s.lua": answering(1) });
  const folder = folderFor(t, { "g.xml": GRAPH });
  const { now } = await serve(t, folder, "g.xml", { DRIVEGRAPH_PATH: library });
  write(folder, "s.lua", answering(1).replace("= self", "= 2 * self"));
  await until(async () => (await now())["mine.answer"] === 2);
  write(folder, "s.lua", answering(3));
  await until(async () => (await now())["mine.answer"] === 3);
});

test("changes that hold only together outlast a reset, and a lost one is named", async (t) => {
  const [LOW, HIGH] = ["full_downshift_rpm", "full_upshift_rpm"].map(
    (name) => `transmission_tuning.${name}`,
  );
  const graph = (name) => `<graph extends="awd_4x4.xml">
    <interface name="mine"><parameter name="${name}" to="chassis.drag_area"/></interface></graph>`;
  const folder = folderFor(t, { "g.xml": graph("drag") });
  const { ask, complains, valueOf } = await serve(t, folder, "g.xml");
  await ask("set", { path: HIGH, text: "9000" });
  assert.match((await ask("set", { path: LOW, text: "9500" })).error, /downshift/);
  await ask("set", { path: LOW, text: "8000" });
  await ask("set", { path: HIGH, text: "9900" });
  await ask("set", { path: "mine.drag", text: "2" });
  await ask("reset");
  assert.deepEqual([await valueOf(LOW), await valueOf(HIGH)], ["8000", "9900"]);
  assert.match((await ask("set", { path: HIGH })).error, /downshift/);
  write(folder, "g.xml", graph("area"));
  await complains(/mine\.drag to 2 is dropped/);
  await ask("save-scene", { name: "s.yaml" });
  assert.deepEqual(logOf(folder, "s.yaml", [LOW, HIGH]), [[8000, 9900]]);
});
