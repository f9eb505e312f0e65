// A server on a scene in a folder of its own, and Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const SOURCE = resolve(import.meta.dirname, "../../..");
const COMMAND = process.env.DRIVEGRAPH ?? join(SOURCE, "build/drivegraph");
const PATIENCE = 90_000; // ms; drawing without a GPU is slow

/** Holds the files given, and goes when the test ends. */
export function folderFor(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "drivegraph-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export function drivegraph(folder, ...words) {
  return execFileSync(COMMAND, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Returns its address, and a way to make the page's own requests. */
export async function serve(test, folder, scene) {
  const options = { cwd: folder, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(COMMAND, ["serve", scene, "--port", "0"], options);
  const ended = once(server, "exit");
  const stop = async () => (server.kill(), (await ended)[0]);
  test.after(stop);
  const [first] = await Promise.race([once(server.stdout, "data"), ended]);
  const [address] = /http:\S+/.exec(first);
  const ask = async (name, request = {}) => {
    const headers = { "Content-Type": "application/json" };
    const post = { method: "POST", headers, body: JSON.stringify(request) };
    return (await fetch(`${address}api/${name}`, post)).json();
  };
  /** The latest frame, by the channels' names. */
  const now = async () => {
    const { run, scene: described } = await ask("describe");
    const frame = (await ask("poll", { run })).frames.at(-1) ?? [];
    return Object.fromEntries(described.channels.map(({ name }, i) => [name, frame[i]]));
  };
  return { address, ask, now, stop };
}

/** Waits for `look` to give something true, and returns that. */
export async function until(look) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(100)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`it never happened: ${look}`);
}

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args });
}

/** The page's complaints, and its requests to anywhere else, are gathered in `page.faults`. */
export async function open(test, browser, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 480 }, ...options });
  test.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  page.faults = [];
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("request", (request) => request.url().startsWith(address) || page.faults.push(request.url()));
  await page.goto(address);
  return page;
}

/** Kept for people to look at. */
export async function photograph(page, name) {
  const folder = resolve(COMMAND, "../screenshots");
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`) });
}
