// The command, and a server on a scene in a folder of its own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../../../..", import.meta.url));
export const COMMAND = process.env.DRIVEGRAPH ?? join(SOURCE, "build/drivegraph");
export const PATIENCE = 90_000; // ms; drawing without a GPU is slow

/** Holds the files given, and goes when the test ends. */
export function folderFor(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "drivegraph-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export function read(folder, name) {
  return readFileSync(join(folder, name), "utf8");
}

/** Returns the folder. */
export function write(folder, name, text) {
  writeFileSync(join(folder, name), text);
  return folder;
}

export function drivegraph(folder, ...words) {
  return execFileSync(COMMAND, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** What a new run of a scene logs at each whole second, without the time. */
export function logOf(folder, scene, paths, duration = 0) {
  const options = [`--duration=${duration}`, "--every=1", `--log=${paths}`, "-o", "-"];
  const [, ...rows] = drivegraph(folder, "run", scene, ...options)
    .trim()
    .split("\n");
  return rows.map((row) => row.split(",").slice(1).map(Number));
}

/** Returns its address, and a way to make the page's own requests. */
export async function serve(test, folder, scene, variables = {}) {
  const env = { ...process.env, ...variables };
  const options = { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(COMMAND, ["serve", scene, "--port", "0"], options);
  const ended = once(server, "exit");
  test.after(async () => {
    server.kill();
    assert.deepEqual(await ended, [0, null]);
  });
  const [first] = await Promise.race([once(server.stdout, "data"), ended]);
  const [address] = /http:\S+/.exec(first);
  // A connection that was kept could time out unnoticed, while a test waits for the command.
  const post = async (route, type, body) => {
    const headers = { "Content-Type": type, Connection: "close" };
    return (await fetch(`${address}api/${route}`, { method: "POST", headers, body })).json();
  };
  const ask = (name, request = {}) => post(name, "application/json", JSON.stringify(request));
  const upload = (query, body) =>
    post(`upload?${new URLSearchParams(query)}`, "application/octet-stream", body);
  const complains = (about) => until(async () => about.test((await ask("poll")).problem));
  /** The latest frame, by the channels' names. */
  const now = async () => {
    const { run, scene: described } = await ask("describe");
    const frame = (await ask("poll", { run })).frames.at(-1) ?? [];
    return Object.fromEntries(described.channels.map(({ name }, i) => [name, frame[i]]));
  };
  const valueOf = async (path) => {
    const { interfaces } = (await ask("describe")).scene.vehicles[0];
    return interfaces.flatMap(({ fields }) => fields).find((field) => field.path === path).text;
  };
  return { address, ask, complains, now, upload, valueOf };
}

/** Waits for `look` to give something true, and returns that. */
export async function until(look) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`it never happened: ${look}`);
}

export function assertNear(value, wanted, tolerance) {
  assert.ok(Math.abs(value - wanted) <= tolerance, `got ${value}; expected ${wanted}`);
}
