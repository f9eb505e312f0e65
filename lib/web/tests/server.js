// `drivegraph serve`, through the requests that its page makes. `make check` runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { drivegraph, folderFor, serve, SOURCE, until } from "./rig.js";

const PICKUP = "fleet: [{id: car, blueprint: awd_4x4.xml}]\n";
const JSON_TYPE = { "Content-Type": "application/json" };
const RAMP = { ramp: { x_start: 10, x_top: 20, height: 2, lip: 5 } };
const BIAS = "braking_tuning.front_rear_bias";

const read = (folder, name) => readFileSync(join(folder, name), "utf8");

/** The status of a request that may break the rules. `path` goes after that of the address. */
async function statusOf(address, path, headers = {}, body = undefined) {
  const method = body === undefined ? "GET" : "POST";
  path = new URL(address).pathname.slice(0, -1) + path;
  const sent = request(address, { path, headers, method, agent: false });
  const [response] = await once(sent.end(body), "response");
  response.destroy();
  return response.statusCode;
}

test("it answers only its own page, and serves only its own assets", async (t) => {
  const { address } = await serve(t, folderFor(t, { "s.yaml": PICKUP }), "s.yaml");
  const { host, port } = new URL(address);
  for (const path of ["/", "/page.js", "/page.css"])
    assert.equal(await statusOf(address, path), 200);
  assert.equal(await statusOf(address, "/", { Host: `localhost:${port}` }), 200);
  for (const path of ["/s.yaml", "/api/"]) assert.equal(await statusOf(address, path), 404);
  for (const path of ["/../s.yaml", "/%2e%2e/s.yaml"])
    assert.equal(await statusOf(address, path), 403);
  for (const Host of ["other.test", `localhost.other.test:${port}`, "127.0.0.1:1.other.test"])
    assert.equal(await statusOf(address, "/", { Host }), 403);
  const reset = (headers) => statusOf(address, "/api/reset", { ...JSON_TYPE, ...headers }, "{}");
  for (const Origin of ["http://other.test", "null", "http://127.0.0.1:1"])
    assert.equal(await reset({ Origin }), 403);
  assert.equal(await reset({ Origin: `http://${host}` }), 200);
  assert.equal(await reset({ "Content-Type": "text/plain" }), 415);
  assert.equal(await statusOf(address, "/api/reset"), 405);
});

test("without the token of its address, nothing is served and nothing is written", async (t) => {
  const folder = folderFor(t, { "s.yaml": PICKUP });
  const [mine, other] = [await serve(t, folder, "s.yaml"), await serve(t, folder, "s.yaml")];
  const { origin, pathname } = new URL(mine.address);
  assert.match(pathname, /^\/[0-9a-f]{32}\/$/);
  const token = pathname.slice(1, -1);
  const near = [token.slice(0, -1), `${token.slice(0, -1)}g`, `g${token.slice(1)}`, `${token}0`];
  const save = JSON.stringify({ name: "t.yaml" });
  for (const wrong of ["/", new URL(other.address).pathname, ...near.map((text) => `/${text}/`)]) {
    for (const path of ["/", "/page.js", "/page.css"])
      assert.equal(await statusOf(origin + wrong, path), 403);
    assert.equal(await statusOf(origin + wrong, "/api/save-tuning", JSON_TYPE, save), 403);
  }
  assert.deepEqual(readdirSync(folder), ["s.yaml"]);
  assert.ok(!(await (await fetch(origin)).text()).includes(token));
  const { headers } = await fetch(mine.address);
  assert.deepEqual(
    ["Set-Cookie", "Referrer-Policy"].map((name) => headers.get(name)),
    [null, "same-origin"],
  );
});

test("malformed, oversized and abandoned messages do not stop it", async (t) => {
  const { address, ask, now } = await serve(t, folderFor(t, { "s.yaml": PICKUP }), "s.yaml");
  for (const body of ["", "{", "[]", "\xff\0", "[".repeat(9000)])
    assert.equal(await statusOf(address, "/api/poll", JSON_TYPE, body), 400);
  assert.equal(
    await statusOf(address, "/api/poll", { ...JSON_TYPE, "Content-Length": 1e9 }, ""),
    413,
  );
  const socket = connect(new URL(address).port, "127.0.0.1").resume();
  socket.end(
    `POST ${new URL(address).pathname}api/poll HTTP/1.1\r\nHost: localhost\r\n` +
      "Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{",
  );
  const { run } = await ask("describe");
  for (const [name, wrong, cause] of [
    ["poll", { run: "one" }, /malformed/],
    ["poll", { run, vehicle: -1 }, /no vehicle -1/],
    ["tiles", { tiles: [[0, 0, 0]] }, /malformed/],
    ["set", { path: "chassis.mas", text: "1" }, /did you mean/],
    ["set", { path: "chassis.x", text: "1" }, /cannot be changed/],
    ["set", { path: BIAS, text: "7" }, /front_rear_bias/],
    ["set", { path: "engine.torque_table", text: "s.yaml" }, /rows of numbers/],
    ["change-ground", { road: { surface: "(".repeat(900) } }, /overflow|levels/],
    ["change-ground", { road: { fleet: 1 } }, /not a key/],
    ["change-ground", { road: { loop: { radius: -1 } } }, /radius/],
    ["change-ground", { road: { terrain: "../t.asc" } }, /plain name/],
  ])
    assert.match((await ask(name, wrong)).error, cause);
  assert.equal((await ask("describe")).run, run);
  await until(async () => (await now()).time > 0.05);
  socket.destroy();
});

test("a driver takes over from the scene, and lost input releases the throttle", async (t) => {
  const scene = PICKUP.replace(
    "}",
    ", inputs: {vehicle_control.throttle: [[0, 0.25], [99, 0.25]]}}",
  );
  const { ask, now } = await serve(t, folderFor(t, { "s.yaml": scene }), "s.yaml");
  const throttle = async () => (await now())["vehicle_control.throttle"];
  const { run } = await ask("describe");
  assert.equal(await throttle(), 0.25);
  await until(
    async () => (await ask("poll", { run, controls: { throttle: 1 } })) && (await throttle()) === 1,
  );
  await until(async () => (await throttle()) === 0);
});

test("it keeps to the clock, and pauses, steps and resets", async (t) => {
  const { ask, now, valueOf } = await serve(t, folderFor(t, {}), "awd_4x4");
  const began = performance.now();
  const { time } = await until(async () => (await now()).time > 0.2 && now());
  assert.ok(time <= (performance.now() - began) / 1000 + 0.26, "it ran ahead of real time");
  await ask("pause", { paused: true });
  const paused = (await now()).time;
  await ask("step");
  assert.ok(Math.abs((await now()).time - paused - 1 / 200) < 1e-9);
  const untuned = await valueOf(BIAS);
  await ask("set", { path: BIAS, text: "55 %" });
  await ask("reset");
  assert.deepEqual([(await now()).time, await valueOf(BIAS)], [0, "0.55"]);
  await ask("set", { path: BIAS });
  assert.equal(await valueOf(BIAS), untuned);
});

test("it writes only in the scene's folder, and over nothing unasked", async (t) => {
  const outer = folderFor(t, { "outside.yaml": "kept" });
  const folder = join(outer, "inner");
  mkdirSync(folder);
  writeFileSync(join(folder, "s.yaml"), PICKUP);
  symlinkSync("../outside.yaml", join(folder, "link.yaml"));
  symlinkSync("../absent.yaml", join(folder, "loose.yaml"));
  const { ask } = await serve(t, outer, "inner/s.yaml");
  for (const name of ["../t.yaml", join(outer, "t.yaml"), "..\\t.yaml", ".t.yaml", "t.lua", ""])
    assert.ok((await ask("save-tuning", { name, overwrite: true })).error, name);
  for (const name of ["s.yaml", "link.yaml", "loose.yaml"])
    assert.deepEqual(await ask("save-tuning", { name }), { exists: name });
  await ask("set", { path: BIAS, text: "0.55" });
  assert.deepEqual(await ask("save-tuning", { name: "link.yaml", overwrite: true }), {
    saved: "link.yaml",
  });
  assert.match(read(folder, "link.yaml"), /front_rear_bias: 0.55/);
  assert.deepEqual([read(outer, "outside.yaml"), read(folder, "s.yaml")], ["kept", PICKUP]);
  assert.deepEqual(readdirSync(outer).sort(), ["inner", "outside.yaml"]);
  assert.deepEqual(readdirSync(folder).sort(), ["link.yaml", "loose.yaml", "s.yaml"]);
});

const BLOCK_SCENE = `# Überfahrt
label: Hügel # stays
grade: 1 %
road:
  patches: [{x: [12, 30], mu: 0.3}] # ice
fleet:
- z0: 9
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
  test(`a scene in ${style} is saved with its new ground and tuning, and the rest as it was`, async (t) => {
    const folder = folderFor(t, { "s.yaml": text });
    const { ask } = await serve(t, folder, "s.yaml");
    assert.deepEqual(await ask("change-ground", { road: RAMP, speed: 36 }), {});
    await ask("set", { path: BIAS, text: "0.55" });
    assert.deepEqual(await ask("save-scene", { name: "new.yaml" }), { saved: "new.yaml" });
    assert.equal(read(folder, "s.yaml"), text);
    if (saved) assert.equal(read(folder, "new.yaml"), saved);
    assert.match(drivegraph(folder, "ground", "new.yaml", "--at", "22,0"), /^22,0,2,0,0,1,0.3$/m);
    const words = ["run", "new.yaml", "--duration=0", `--log=chassis.speed,${BIAS}`, "-o", "-"];
    const [, speed, bias] = drivegraph(folder, ...words)
      .split("\n")[1]
      .split(",")
      .map(Number);
    assert.deepEqual([speed.toFixed(6), bias], ["10.000000", 0.55]);
  });

test("a terrain is copied in, and entered at its middle", async (t) => {
  const folder = folderFor(t, {});
  const { address, ask, now } = await serve(t, folder, "awd_4x4.xml");
  const grid =
    "ncols 2\nnrows 2\nxllcenter 500000\nyllcenter 4000000\ncellsize 100\n70 70\n70 70\n";
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/octet-stream" },
    body: grid,
  };
  const upload = async (name) => (await fetch(`${address}api/upload?name=${name}`, post)).json();
  assert.deepEqual(await upload("a%20map.asc"), { saved: "a map.asc" });
  assert.deepEqual(await upload("a%20map.asc"), { exists: "a map.asc" });
  assert.match((await upload("..%2Fmap.asc")).error, /plain name/);
  assert.deepEqual(await ask("terrains"), { names: ["a map.asc"] });
  assert.deepEqual(await ask("change-ground", { road: { terrain: "a map.asc" } }), {});
  const frame = await now();
  assert.ok(
    Math.abs(frame["chassis.pose.x"] - 500050) < 1 && Math.abs(frame["chassis.pose.z"] - 70) < 1,
  );
  assert.ok(!existsSync(join(folder, "awd_4x4.yaml")));
});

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
  const { ask, now, valueOf } = await serve(t, folder, "s.yaml");
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const complains = (about) => until(async () => about.test((await ask("poll")).problem));
  const { run } = await ask("describe");
  await ask("poll", { run, controls: { throttle: 0 } });
  await ask("set", { path: BIAS, text: "0.55" });

  write("s.lua", script("error('no')"));
  await complains(/s\.lua:2/);
  const before = await now();
  await until(async () => (await now()).time > before.time);
  write("s.lua", script("self.outputs.answer = 2"));
  await until(async () => (await now())["mine.answer"] === 2);
  assert.equal((await ask("describe")).run, run, "a script is replaced in the running vehicle");

  write("g.xml", GRAPH.replace("s.lua", "later.lua"));
  await complains(/g\.xml:2: cannot find/);
  await ask("pause", { paused: true });
  const there = (await now())["chassis.pose.x"];
  write("later.lua", script("self.outputs.answer = 3"));
  await until(async () => (await ask("poll")).run !== run);
  const after = await now();
  assert.ok(there > 3 && Math.abs(after["chassis.pose.x"] - there) < 0.1, "it stays where it was");
  assert.deepEqual(
    [after["mine.answer"], await valueOf(BIAS), (await ask("poll")).problem],
    [3, "0.55", ""],
  );
});
