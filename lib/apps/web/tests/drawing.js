// Worlds, ruts, tracks and rams, as the pages draw them. `.ci/web check` runs this.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Vector2, Vector3 } from "three";
import {
  launch,
  open,
  openReport,
  paintInView,
  partOfPage,
  photograph,
  seek,
  sharesInView,
} from "./chromium.js";
import { assertNear, folderFor, serve, until } from "./rig.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const WORLD = `label: "${MARKUP}"
rate: 50
duration: 4
material: sand
fleet:
- {id: car, blueprint: awd_4x4.xml, vx0: -4, driver: {speed: -4}}
world:
  objects:
  - {id: ball, label: "${MARKUP}", sphere: 1, position: [5, 3, 1], velocity: [20, 0, 0]}
  ropes:
  - {id: line, from: {body: car, at: [0, 0, 1.6]}, to: {at: [4, -4, 2]}, length: 8, stiffness: 1 kN/m, strength: 100}
`;
const isRope = (r, g, b) => r > 2.2 * g && r > 2.5 * b && g > 1.3 * b;
const isBall = (r, g, b) => b > 1.2 * r && g > 1.1 * r && b < 160 && r > 50;
const isRut = (r, g, b) => r > 150 && r < 178 && r > g && g > 1.3 * b && g < 1.55 * b;

const browser = await launch();
after(() => browser.close());

const lengthOf = (points) =>
  points.slice(1).reduce((sum, point, i) => sum + point.distanceTo(points[i]), 0);

test("a rope hangs with its own length, and lies on the ground", async (t) => {
  const { hang } = await partOfPage(folderFor(t, {}), "world/scenery.ts");
  const [from, to] = [new Vector3(0, 0, 1), new Vector3(6, 0, 1)];
  for (const length of [6, 6.1, 8, 12, 60])
    assertNear(lengthOf(hang(from, to, length, () => -Infinity)), length, 0.04 * length);
  assert.equal(hang(from, to, 5, () => 0)[16].z, 1);
  assertNear(hang(from, to, 12, () => 0)[16].z, 0, 0.03);
});

test("a band is as long as a belt on its wheels, and is pressed in by a dent", async (t) => {
  const { loopRound } = await partOfPage(folderFor(t, {}), "world/band.ts");
  const circle = (x, z, radius) => ({ center: new Vector2(x, z), radius });
  const [front, back] = [circle(2, 0, 0.4), circle(-2, 0, 0.4)];
  const belt = loopRound([front, circle(0, -0.2, 0.2), back]);
  assertNear(lengthOf(belt), 2 * 4 + 2 * Math.PI * 0.4, 0.01);
  const dented = loopRound([front, circle(0, 0, 0), back]);
  const [run, wrap] = [Math.sqrt(2 ** 2 - 0.4 ** 2), Math.PI + Math.asin(0.4 / 2)];
  assertNear(lengthOf(dented), 4 + 2 * run + 2 * wrap * 0.4, 0.01);
});

test("in a replay, ruts grow, an object moves, and a rope breaks", async (t) => {
  const [page] = await openReport(t, browser, folderFor(t, { "s.yaml": WORLD }), "s.yaml");
  await page.getByRole("button", { name: "Camera" }).click({ clickCount: 3 });
  await seek(page, 4);
  const late = await sharesInView(page, isRope, isBall, isRut);
  await photograph(page, "world_late");
  await seek(page, 0);
  const early = await sharesInView(page, isRope, isBall, isRut);
  await photograph(page, "world_early");
  t.diagnostic(`rope, ball and ruts: ${early} at first, and ${late} at last`);
  assert.ok(early[0] > 3 * late[0] && early[1] > 3 * late[1] && late[2] > 2 * early[2]);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(page.faults, []);
});

test("a world is driven, and its ruts go with a reset", async (t) => {
  const { address, ask, now } = await serve(t, folderFor(t, { "s.yaml": WORLD }), "s.yaml");
  await ask("pause", { paused: true });
  const page = await open(t, browser, address);
  await page.getByText("Paused").waitFor();
  for (let i = 0; i < 3; i++) await page.keyboard.press("c");
  await ask("pause", { paused: false });
  await until(async () => (await now())["chassis.pose.x"] < -12);
  await page.keyboard.down("s");
  await until(async () => (await now())["vehicle_control.brake_input"] === 1);
  await ask("pause", { paused: true });
  await page.getByText("Paused").waitFor();
  const [ruts] = await sharesInView(page, isRut);
  await photograph(page, "world_live");
  await ask("reset");
  await page.getByText("0.000 s").waitFor();
  assert.ok(ruts > 2 * (await sharesInView(page, isRut))[0]);
  assert.deepEqual(page.faults, []);
});

test("tracks, rams, shapes and a trench are drawn", async (t) => {
  const scene = `rate: 30
duration: 1
road: {trench: {x: -0.6, width: 1.2}}
fleet:
- {blueprint: tracked_apc.xml, vx0: 1}
- {blueprint: hydrostatic_loader.xml, x0: 8, y0: 3}
- {blueprint: barrel.xml, x0: 4, y0: -2}
world: {}`;
  const [page] = await openReport(t, browser, folderFor(t, { "s.yaml": scene }), "s.yaml");
  await seek(page, 0.5);
  assert.ok((await paintInView(page)) > 0.002);
  await photograph(page, "machines");
  assert.deepEqual(page.faults, []);
});
