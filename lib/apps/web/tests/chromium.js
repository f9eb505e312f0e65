// Headless Chromium, from PATH or from $CHROMIUM.
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { COMMAND, PATIENCE } from "./rig.js";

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
