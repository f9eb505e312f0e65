// Sealed graphs and presets, in `drivegraph serve`. `make check` runs this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderFor, logOf, read, serve } from "./rig.js";

const SEALED = '<graph name="sealed" extends="awd_8x8.xml" sealed="true"/>';
const SPRINGS = "wheel_and_suspension_tuning.suspension_stiffness";

test("a sealed vehicle is tuned, put back and saved through its interfaces", async (t) => {
  const mixed = '<set field="wheel_r*.suspension_stiffness" value="9e4"/></graph>';
  const files = {
    "g.xml": SEALED.replace("/>", `>${mixed}`),
    "s.yaml": "fleet: [{id: v, blueprint: g.xml, preset: laden}]\n",
  };
  const folder = folderFor(t, files);
  const { ask, valueOf } = await serve(t, folder, "s.yaml");
  const scale = "engine_tuning.torque_scale";
  assert.match((await ask("set", { path: "engine.torque_scale", text: "2" })).error, /sealed/);
  const { run } = await ask("describe");
  await ask("set", { path: scale, text: "2" });
  await ask("set", { path: scale });
  assert.deepEqual([await valueOf(scale), (await ask("describe")).run], ["1", run]);
  await ask("set", { path: SPRINGS, text: "2e5" });
  assert.deepEqual(await ask("set", { path: SPRINGS }), {});
  assert.ok((await ask("values")).values[SPRINGS].mixed);
  await ask("set", { path: scale, text: "3" });
  await ask("save-tuning", { name: "alone.yaml" });
  assert.equal(read(folder, "alone.yaml"), `preset: laden\n${scale}: 3\n`);
  await ask("save-tuning", { name: "t.yaml", use: true, overwrite: true });
  assert.deepEqual(logOf(folder, "s.yaml", `chassis.mass,${scale}`), [[11850, 3]]);
});

test("a preset is chosen beneath the edits, and is saved in the scene", async (t) => {
  const folder = folderFor(t, { "s.yaml": "fleet: [{id: v, blueprint: awd_8x8}]\n" });
  const { ask, valueOf } = await serve(t, folder, "s.yaml");
  const scale = "engine_tuning.torque_scale";
  await ask("set", { path: scale, text: "1" });
  assert.match((await ask("set", { path: "preset", text: "sprot" })).error, /'sport'/);
  await ask("set", { path: "preset", text: "sport" });
  assert.equal((await ask("describe")).entries[0].preset, "sport");
  assert.deepEqual([await valueOf(scale), await valueOf(SPRINGS)], ["1", "190000"]);
  await ask("save-tuning", { name: "t.yaml", use: true, overwrite: true });
  assert.equal(read(folder, "t.yaml"), `${scale}: 1\n`);
  assert.deepEqual(logOf(folder, "s.yaml", `${scale},${SPRINGS}`), [[1, 190000]]);
  await ask("set", { path: "preset", text: "none" });
  await ask("save-scene", { name: "s.yaml", overwrite: true });
  assert.deepEqual(logOf(folder, "s.yaml", SPRINGS), [[130000]]);
});
