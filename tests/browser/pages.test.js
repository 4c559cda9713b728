import assert from "node:assert/strict";
import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { clickCell, close, folder, make, open, run } from "./harness.js";

after(close);

const HOSTILE = "<img src=x onerror=alert(1)><!--<script>&amp;";
const hitman = make("hitman", "hitman-solve", "maps/6x7.txt", "--strategy", "nearest");
const position = (page) => page.locator("#position").textContent();
const picture = (page) =>
  page
    .locator("#stage canvas")
    .first()
    .evaluate((canvas) => canvas.toDataURL());

test("the player steps, scrubs, plays and links to a step", async () => {
  const { page, faults } = await open(hitman, { hash: "#step=5" });
  assert.match(await position(page), /^step 5 of/);
  const before = await picture(page);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.locator("#reasons").textContent(), /step 6: move/);
  assert.notEqual(await picture(page), before);
  await page.locator("#back").click();
  assert.equal(await picture(page), before);
  await page.locator("#timeline").fill("20");
  await page.waitForURL(/#step=20$/);
  await page.locator("#speed").selectOption("60");
  await page.locator("#play").click();
  await page.locator("#position", { hasText: /^step (\d+) of \1$/ }).waitFor();
  assert.match(await page.locator(".chosen").textContent(), /at \(0,0\)/);
  const costs = await page.locator("#reasons td:last-child").allTextContents();
  assert.equal(
    costs.reduce((sum, cost) => sum + Number(cost), 0),
    46,
  );
  assert.deepEqual(faults, []);
});

test("a click on a deduced cell shows its reason", async () => {
  const { page, faults } = await open(hitman, { hash: "#step=6" });
  await clickCell(page, [3, 3], [7, 6]);
  const premises = await page.locator("#proof li").allTextContents();
  assert.match(await page.locator("#proof h2").textContent(), /\(3,3\) is not a person, because/);
  assert.ok(
    premises.some((premise) => /he heard .* which leaves \d for .*\(3,3\)/.test(premise)),
    String(premises),
  );
  await clickCell(page, [6, 5], [7, 6]);
  assert.match(await page.locator("#reasons").textContent(), /odds of a guard are about \d+%/);
  assert.deepEqual(faults, []);
});

test("names and encodings stay text, on a phone's width and in the dark", async () => {
  const [map, encoding] = [join(folder, `${HOSTILE}.txt`), join(folder, `${HOSTILE}.lp`)];
  copyFileSync("maps/5x5.txt", map);
  writeFileSync(
    encoding,
    `{ move(D) : option(D) } = 1.\n:~ move(D), leads_to(D,X,Y). [99*X+Y@1] % </script>${HOSTILE}\n`,
  );
  const [waits, weights] = [join(folder, `${HOSTILE} waits.lp`), join(folder, `${HOSTILE}.json`)];
  writeFileSync(waits, "does(U,improvise,wait) :- unit(U).\n");
  copyFileSync("weights/renju.json", weights);
  const pages = [
    make("odd-hitman", "hitman-solve", map),
    make("odd-tron", "tron-asp", "--encoding", encoding, "--rules", "google"),
    make("odd-arena", "tron-asp", "arena", encoding, "random", "survive", "--games", "2"),
    make("odd-bomberland", "bomberland-bot", "--encoding", waits, "--set", "GAME_DURATION_TICKS=1", "--nodes", "1"),
    make("odd-renju", "renju-play", "game", "--black", weights, "--nodes", "20"),
  ];
  for (const file of pages) {
    const { page, faults } = await open(file, { width: 360, colorScheme: "dark" });
    assert.ok((await page.locator("body").innerText()).includes(HOSTILE), file);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), file);
    assert.deepEqual(faults, []);
  }
});

test("the largest usual games make small pages that draw every kind of step", async () => {
  writeFileSync(join(folder, "50.txt"), run("hitman-solve", "generate", "--size", "50"));
  const tron = make("tron", "tron-asp", "--players", "4");
  for (const file of [make("large", "hitman-solve", join(folder, "50.txt"), "--effort", "0.1"), tron]) {
    assert.ok(statSync(file).size < 5e6, file);
    const { page, faults } = await open(file);
    const last = Number(await page.locator("#timeline").getAttribute("max"));
    for (let tenth = 0; tenth <= 10; tenth++)
      await page.locator("#timeline").fill(String(Math.round((tenth * last) / 10)));
    assert.equal(await position(page), `step ${last} of ${last}`);
    assert.deepEqual(faults, []);
  }
  const { page } = await open(tron, { hash: "#step=3" });
  assert.match(
    await page.locator("#reasons").textContent(),
    /approach: heading for player.*level \d decided.*line \d+: :~/,
  );
});

test("Bomberland and Renju use the same player, and give their reasons", async () => {
  const games = [
    [
      make("bomberland", "bomberland-bot", "--nodes", "100"),
      /Next: .*Unit c.*level \d decided.*line \d+: :~/,
      /wins as team a/,
    ],
    [
      make("renju", "renju-play", "game", "--opening", "h8 i9 h6", "--nodes", "100"),
      /Move 4: White plays.*chance of winning/,
      /five in a row|draw/,
    ],
  ];
  for (const [file, reasons, result] of games) {
    const { page, faults } = await open(file, { hash: "#step=3" });
    const before = await picture(page);
    assert.match(await page.locator("#reasons").textContent(), reasons);
    await page.keyboard.press("End");
    assert.match(await page.locator("#reasons").textContent(), result);
    assert.notEqual(await picture(page), before);
    await page.locator("#timeline").fill("3");
    assert.deepEqual([await picture(page), faults], [before, []]);
  }
});
