import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { clickPoint, close, folder, open, serve } from "./harness.js";

const site = await serve("renju-play", "--port", "0");
after(close);

const waitFor = (page, text) => page.locator("#status", { hasText: text }).waitFor();
const moves = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("moves").match(/\S+/g) ?? [];
const press = (page, name) => page.getByRole("button", { name }).click();

test("a person plays, asks for a hint, undoes, saves and loads", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move.*Rule: Renju/);
  await clickPoint(page, "h8");
  await page.getByText("The engine played").waitFor();
  assert.deepEqual([moves(page).length, moves(page)[0]], [2, "h8"]);

  const picture = () => page.locator("#board").evaluate((canvas) => canvas.toDataURL());
  const plain = await picture();
  await press(page, "Hint");
  await page.getByText(/Black's chance of winning is \d+%|proven win for Black/).waitFor();
  assert.notEqual(await picture(), plain);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  const [saved, played] = [join(folder, "saved.txt"), moves(page)];
  await download.saveAs(saved);
  assert.equal(readFileSync(saved, "utf8"), `# renju 15x15\n? ${played.join(" ")}\n`);
  await press(page, "Undo");
  await page.waitForURL(/moves=$/);
  await page.locator("#picker").setInputFiles(saved);
  await page.waitForURL(/moves=h8/);
  await page.reload();
  await waitFor(page, /Black to move/);
  assert.deepEqual([moves(page), await picture(), faults], [played, plain, []]);
});

test("forbidden points are refused under Renju only, and a five ends the game", async () => {
  const { page, faults } = await open(site, {
    hash: "#side=both&moves=g8+a1+i8+a3+h7+a5+h9+a7",
    width: 360,
    colorScheme: "dark",
  });
  await waitFor(page, /Black to move/);
  await clickPoint(page, "h8");
  await waitFor(page, /h8 is forbidden to Black: a double three/);
  await page.locator("#rule").selectOption("freestyle");
  await page.waitForURL(/rule=freestyle/);
  for (const point of ["h8", "o1", "f8", "o3", "j8"]) {
    await page.locator("#typed").fill(point);
    await page.keyboard.press("Enter");
    await page.waitForURL(new RegExp(`${point}$`));
  }
  await waitFor(page, /Black wins with five in a row.*freestyle gomoku/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(faults, []);
});

test("the engine opens as Black, and a bad file is named as text", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move/);
  await page.locator("#side").selectOption("white");
  await page.waitForURL(/moves=h8$/);
  writeFileSync(join(folder, "bad.txt"), "h8 <img/src=x>");
  await page.locator("#picker").setInputFiles(join(folder, "bad.txt"));
  await waitFor(page, /`<img\/src=x>` is no point/);
  assert.deepEqual([moves(page), faults], [["h8"], []]);
});
