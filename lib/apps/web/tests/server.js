// `drivegraph serve`, through the requests that its page makes. `make check` runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { folderFor, serve, until } from "./rig.js";

const PICKUP = "fleet: [{id: car, blueprint: awd_4x4.xml}]\n";
const JSON_TYPE = { "Content-Type": "application/json" };
const BIAS = "braking_tuning.front_rear_bias";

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
