// Makes pages with our programs, and opens them in headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// Every path in these scripts starts from the top of the checkout.
process.chdir(join(import.meta.dirname, "../.."));
export const programs = process.env.LUDOLOGIC_BIN ?? "target/debug";
export const folder = mkdtempSync(join(tmpdir(), "ludologic-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-quic"] });

export function run(program, ...args) {
  return execFileSync(join(programs, program), args, { encoding: "utf8", maxBuffer: 1 << 26 });
}

/** Runs a program with `--html`, and returns the page's path. */
export function make(name, program, ...args) {
  const file = join(folder, `${name}.html`);
  run(program, ...args, "--html", file);
  return file;
}

const servers = [];

/** Starts a program that serves a page, and returns the address that it prints. */
export async function serve(program, ...args) {
  servers.push(spawn(join(programs, program), args, { stdio: ["ignore", "pipe", "inherit"] }));
  const [said] = await once(servers.at(-1).stdout, "data");
  return /http:\S+/.exec(said)[0];
}

/** Opens a file or an address. `faults` collects console errors, dialogs and requests for anything else. */
export async function open(file, { hash = "", width = 1280, height = 760, colorScheme = "light" } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, colorScheme });
  const [url, faults] = [file.startsWith("http:") ? file : pathToFileURL(file).href, []];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url + hash);
  return { page, faults };
}

/** Clicks a cell of Hitman's knowledge, on a map of this many columns and rows. */
export async function clickCell(page, [x, y], [columns, rows]) {
  const { width, height } = await page.locator("#known").boundingBox();
  await page
    .locator("#known")
    .click({ position: { x: ((x + 0.5) * width) / columns, y: ((rows - y - 0.5) * height) / rows } });
}

/** Clicks a point of a 15x15 Renju board. */
export async function clickPoint(page, point) {
  const unit = (await page.locator("#board").boundingBox()).width / 16;
  await page
    .locator("#board")
    .click({ position: { x: (point.charCodeAt(0) - 95.5) * unit, y: (15.5 - Number(point.slice(1))) * unit } });
}

export async function close() {
  servers.forEach((server) => server.kill());
  await browser.close();
  rmSync(folder, { recursive: true });
}
