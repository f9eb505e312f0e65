// The two pages, in headless Chromium. `.ci/web check` runs this.
import assert from "node:assert/strict";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, open, openReport, paintInView, partOfPage, photograph, seek } from "./chromium.js";
import { assertNear, drivegraph, folderFor, logOf, read, serve, SOURCE, until } from "./rig.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const HILL = `label: "${MARKUP}"
road: {hill: {height: 2, center: [22, 0], sigma: 9}}
fleet: [{id: truck, blueprint: truck.xml}]
`;
const TRUCK = `<graph name="truck" extends="awd_8x8.xml">
  <interface name="extra" label="&lt;img src=x&gt;"><parameter name="drag" to="chassis.drag_area"/></interface>
</graph>`;
const SMALL = { viewport: { width: 660, height: 400 } };

const browser = await launch();
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const hill = (x, y) => 2 * Math.exp(-((x - 22) ** 2 + y ** 2) / 81);

async function driveOverTheHill(page, { ask, now }) {
  await page.getByText("take the wheel").waitFor();
  await page.keyboard.down("w");
  let highest = 0;
  await until(async () => {
    const frame = await now();
    highest = Math.max(highest, frame["chassis.pose.z"]);
    return frame["chassis.pose.x"] > 36;
  });
  await page.keyboard.up("w");
  await page.keyboard.press("p");
  await until(async () => (await ask("poll")).paused);
  assertNear(highest, 2.5, 0.4);
  const speed = ((await now())["chassis.vx"] * 3.6).toFixed(0);
  await page.getByRole("img", { name: "km/h" }).getByText(speed, { exact: true }).waitFor();
  assert.ok((await paintInView(page)) > 0.02, "the truck is drawn");
}

async function retune(page, { valueOf }, folder) {
  await page.getByText("Wheel and Suspension Tuning").click();
  const path = "wheel_and_suspension_tuning.suspension_stiffness";
  const box = page.getByLabel(path, { exact: true });
  await box.fill("-1");
  await box.press("Enter");
  await page.getByRole("alert").getByText("suspension_stiffness").waitFor();
  await box.fill("150 kN/m");
  await box.press("Enter");
  await until(async () => (await valueOf(path)) === "150000");
  await page.getByText("Engine Tuning").click();
  const table = await valueOf("engine_tuning.torque_table");
  const curve = page.locator("details[open] svg.table").first();
  await curve.dragTo(curve, { sourcePosition: { x: 7, y: 30 }, targetPosition: { x: 7, y: 10 } });
  await until(async () => (await valueOf("engine_tuning.torque_table")) !== table);
  await press(page, "Save tuning");
  await press(page, "Save");
  await page.getByText("Saved tuning.yaml").waitFor();
  assert.match(read(folder, "tuning.yaml"), /suspension_stiffness: 150000/);
}

async function authorRamp(page, { ask }, folder) {
  await page.getByRole("tab", { name: "Ground" }).click();
  await page.getByLabel("Shape").selectOption("Ramp");
  await page.getByLabel("Height", { exact: true }).fill("1.25");
  assert.match(await page.locator(".advice").innerText(), /needs 18\skm\/h/); // sqrt(2 g h)
  await press(page, "Drive on it");
  await page.getByText("Now: ramp").waitFor();
  await ask("pause", { paused: true });
  await press(page, "Save scene");
  await press(page, "Save");
  await page.getByText("already there").waitFor();
  assert.equal(read(folder, "hill.yaml"), HILL.replace("xml}", "xml, tuning: tuning.yaml}"));
  await press(page, "Replace");
  await page.getByText("Saved hill.yaml").waitFor();
}

test("drive the 8x8 over a hill, retune it, and author a ramp that loads again", async (t) => {
  const folder = folderFor(t, { "hill.yaml": HILL, "truck.xml": TRUCK });
  const first = await serve(t, folder, "hill.yaml");
  const page = await open(t, browser, first.address, SMALL);
  await driveOverTheHill(page, first);
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  await page.getByText("<img src=x>", { exact: true }).waitFor();
  await photograph(page, "hill");
  await retune(page, first, folder);

  writeFileSync(join(folder, "truck.xml"), TRUCK.replace("drag_area", "drag_aera"));
  await page.getByRole("alert").getByText("truck.xml:2").waitFor();
  writeFileSync(join(folder, "truck.xml"), TRUCK);
  await page.getByText("Reloaded from disk").waitFor();

  await authorRamp(page, first, folder);
  await first.ask("reset");
  const second = await serve(t, folder, "hill.yaml");
  await second.ask("pause", { paused: true });
  assert.deepEqual(await second.now(), await first.now());
  assert.match(drivegraph(folder, "ground", "hill.yaml", "--at", "54.2,0"), /^54.2,0,1.25,/m);
  assert.deepEqual(page.faults, []);
});

test("the panel shows what acts, and says what saving takes from the scene", async (t) => {
  const MASS = "tool_control.bucket_mass";
  const folder = folderFor(t, {
    "s.yaml": read(SOURCE, "examples/loading.yaml"),
    "loader.xml": read(SOURCE, "graphs/loader.xml"),
  });
  const { address, ask } = await serve(t, folder, "s.yaml");
  const page = await open(t, browser, address, SMALL);
  await page.getByText("Boom and Bucket").click();
  const mass = page.getByLabel(MASS, { exact: true });
  await until(async () => (await mass.inputValue()) === "4600");
  await ask("pause", { paused: true });
  await page.getByText("timeline", { exact: true }).filter({ visible: true }).waitFor();
  await mass.fill("3 t");
  await mass.press("Enter");
  await until(async () => (await ask("values")).values[MASS].text === "3000");
  await press(page, "Save scene");
  await press(page, "Save");
  await page.getByText(`loses its timeline of ${MASS}`).waitFor();
  await photograph(page, "saving");
  await press(page, "Replace");
  await page.getByText("Saved s.yaml").waitFor();
  assert.deepEqual(logOf(folder, "s.yaml", [MASS], 1), [[3000], [3000]]);

  rmSync(join(folder, "loader.xml"));
  await page.getByRole("alert").getByText("loader.xml: the file has gone").waitFor();
  await photograph(page, "gone");
  await press(page, "Go on without it");
  await page.getByText("the file has gone").waitFor({ state: "hidden" });
  assert.deepEqual(page.faults, []);
});

test("a preset is chosen in the panel, and taken back", async (t) => {
  const { address, valueOf } = await serve(t, folderFor(t, {}), "awd_8x8.xml");
  const page = await open(t, browser, address, SMALL);
  const chooser = page.getByLabel("Preset", { exact: true });
  await chooser.selectOption("Sport");
  await until(async () => (await valueOf("engine_tuning.torque_scale")) === "1.2");
  await photograph(page, "preset");
  await page.getByTitle("Take the change back").filter({ visible: true }).click();
  await until(async () => (await chooser.inputValue()) === "none");
  assert.equal(await valueOf("engine_tuning.torque_scale"), "1");
  assert.deepEqual(page.faults, []);
});

test("a gamepad drives", async (t) => {
  const { address, now } = await serve(t, folderFor(t, {}), "awd_4x4.xml");
  const page = await open(t, browser, address, SMALL);
  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, (_, i) => ({
      pressed: i === 7,
      value: i === 7 ? 0.6 : 0,
    }));
    navigator.getGamepads = () => [null, { connected: true, buttons, axes: [-1, 0] }];
  });
  await until(async () => {
    const frame = await now();
    return frame["vehicle_control.throttle"] === 0.6 && frame["chassis.pose.y"] > 0.5;
  });
  assert.deepEqual(page.faults, []);
});

test("the ground that is drawn is the ground that is driven on", async (t) => {
  const folder = folderFor(t, { "hill.yaml": HILL, "truck.xml": TRUCK });
  const { Heights } = await partOfPage(folder, "world/tile.ts");
  const { tiles } = await (
    await serve(t, folder, "hill.yaml")
  ).ask("tiles", { tiles: [[16, 1, -1]] });
  const { position } = new Heights(tiles[0]).geometry(0).attributes;
  const top = new Map(); // a skirt hangs below the edge
  for (let i = 0; i < position.count; i++) {
    const place = `${16 + position.getX(i)} ${position.getY(i) - 16}`;
    top.set(place, Math.max(top.get(place) ?? -Infinity, position.getZ(i)));
  }
  assert.ok(top.size > 200);
  for (const [place, z] of top) assertNear(z, hill(...place.split(" ").map(Number)), 0.001);
});

async function readout(page, title, line = 0) {
  const card = page.locator(".card", { has: page.locator("h3", { hasText: title }) });
  return Number(await card.locator("output").nth(line).textContent());
}

test("a report works offline, and shows what the log holds", async (t) => {
  const folder = folderFor(t, {
    "s.yaml": HILL.replace("xml}", "xml, driver: {speed: 8}}"),
    "truck.xml": TRUCK,
  });
  const log = "--log=chassis.vx,wheel_fl.load,engine.torque,engine.rpm";
  const [page, csv] = await openReport(
    t,
    browser,
    folder,
    "s.yaml",
    log,
    "--set=chassis.mass=11 t",
    "--every=6",
    "-o",
    "-",
  );
  const [time, speed, load, torque, rpm] = csv.split("\n")[2].split(",").map(Number);
  await seek(page, time);
  assertNear(await readout(page, /^Speed/), speed * 3.6, 0.02);
  assertNear(await readout(page, "Wheel loads"), load / 1000, 0.02);
  assertNear(await readout(page, "Logged: torque"), torque, 1);
  const engine = await page.locator(".powertrain .source .reading").textContent();
  const [shownTorque, shownRpm] = engine.match(/-?\d+/g).map(Number);
  assertNear(shownTorque, torque, 1);
  assertNear(shownRpm, rpm, 1);
  assert.equal(await page.locator(".powertrain .wheel").count(), 8);
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.ok((await paintInView(page)) > 0.02, "the truck is drawn");
  await photograph(page, "report");

  await page.locator(".u-over").first().click();
  await page.getByText(/^(4\.9\d|5\.0\d) s$/).waitFor(); // the middle of 10 s
  await page.getByRole("tab", { name: "Engine" }).click();
  await page.locator("div.point").waitFor();
  await page.getByRole("tab", { name: "Tuning" }).click();
  await page.getByText("chassis.mass: 11000").waitFor();
  assert.deepEqual(page.faults, []);
});

for (const example of ["loading", "towing", "loop", "obstacle_course"])
  test(`examples/${example}.yaml is drawn`, async (t) => {
    const scene = join(SOURCE, "examples", `${example}.yaml`);
    const [page] = await openReport(t, browser, folderFor(t, {}), scene, "--duration=1");
    await page.getByLabel("Time").waitFor();
    assert.ok((await paintInView(page)) > 0.002);
    await photograph(page, example);
    assert.deepEqual(page.faults, []);
  });

test("a semi-trailer is drawn, and its engine's map is shown", async (t) => {
  const [page] = await openReport(t, browser, folderFor(t, {}), "semi_6x4.xml", "--duration=1");
  await page.getByLabel("Time").waitFor();
  assert.ok((await paintInView(page)) > 0.002);
  await photograph(page, "semi");
  await page.getByRole("tab", { name: "Tuning" }).click();
  const rows = page.getByLabel("engine_tuning.torque_map").locator("tr");
  assert.deepEqual(await rows.nth(3).locator("*").allTextContents(), [
    "1000",
    "-115",
    "480",
    "1060",
    "1640",
    "2200",
  ]);
  assert.deepEqual(page.faults, []);
});

test("a bench without bodies has a report, and so has a run that fails", async (t) => {
  const folder = folderFor(t, {
    "s.lua": "function pre_step(self) assert(self.time < 1, 'enough') end",
    "bench.xml": `<graph><torque_source name="a" torque="3"/><shaft name="b" inertia="1"/>
      <script name="s" file="s.lua"/>
      <connections name="c"><connect from="a.shaft" to="b.shaft"/></connections></graph>`,
  });
  assert.throws(() => drivegraph(folder, "run", "bench.xml", "--report=run.html"), { status: 1 });
  const page = await open(t, browser, pathToFileURL(join(folder, "run.html")).href);
  await page.getByRole("alert").getByText("enough").waitFor();
  await seek(page, 0.5);
  assertNear(await readout(page, "Logged: speed"), 1.5, 0.002);
  assert.deepEqual(page.faults, []);
});

test("ten minutes of the 8x8 on a rough road stay under 5 MB", async (t) => {
  const scene = `duration: 600
road: {iso_class: D}
fleet: [{blueprint: awd_8x8.xml, driver: {speed: 15}, inputs: {vehicle_control.steering_input: 0.004}}]
log: [wheel_*.fx, wheel_*.fy, chassis.az]`;
  const folder = folderFor(t, { "long.yaml": scene });
  const [page] = await openReport(t, browser, folder, "long.yaml");
  const { size } = statSync(join(folder, "run.html"));
  await seek(page, 599);
  t.diagnostic(`${size} bytes: ${await page.locator("header .hint").textContent()}`);
  assert.ok(size < 5e6);
  assertNear(await readout(page, /^Speed/), 54, 3);
  assert.deepEqual(page.faults, []);
});
