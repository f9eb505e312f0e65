// Headless Chromium, from PATH or from $CHROMIUM.
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { COMMAND, drivegraph, PATIENCE, SOURCE } from "./rig.js";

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
  page.on(
    "request",
    (request) => request.url().startsWith(address) || page.faults.push(request.url()),
  );
  await page.goto(address);
  return page;
}

/** Kept for people to look at. */
export async function photograph(page, name) {
  const folder = resolve(COMMAND, "../screenshots");
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** Returns the page, and what the command printed. */
export async function openReport(test, browser, folder, ...words) {
  const printed = drivegraph(folder, "run", ...words, "--report", "run.html");
  const address = pathToFileURL(join(folder, "run.html")).href;
  return [await open(test, browser, address, { offline: true }), printed];
}

export async function seek(page, time) {
  await page.getByLabel("Time").fill(String(time));
  await page.getByText(`${time.toFixed(2)} s`, { exact: true }).waitFor();
}

/** The share of the 3-D view, above the gauges, whose red, green and blue pass each test. */
export async function sharesInView(page, ...tests) {
  const png = [...(await page.locator(".view").screenshot())];
  const encoded = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, 0.7 * image.height);
    return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
  }, png);
  const data = Buffer.from(encoded, "base64");
  return tests.map((passes) => {
    const passed = data.filter((red, i) => i % 4 === 0 && passes(red, data[i + 1], data[i + 2]));
    return passed.length / (data.length / 4);
  });
}

/** That of the first vehicle, which is orange. */
export async function paintInView(page) {
  const [share] = await sharesInView(page, (r, g, b) => r > 1.2 * g && r > 3 * b);
  return share;
}

/** One of the page's modules, bundled into a folder so that Node can run it. */
export function partOfPage(folder, path) {
  const outfile = join(folder, `${path}.mjs`);
  const entryPoints = [join(SOURCE, "lib/apps/web/page", path)];
  buildSync({ entryPoints, bundle: true, format: "esm", outfile });
  return import(pathToFileURL(outfile));
}
