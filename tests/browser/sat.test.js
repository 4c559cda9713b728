// The page of `ludologic sat`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { close, folder, make, open, programs } from "./harness.js";

after(close);

test("a Sudoku is a grid that fills up, and a click on a digit goes to its step", async () => {
  const { page, faults } = await open(make("sudoku", "ludologic", "sat", "sudoku-easy"));
  assert.equal(await page.locator("td").count(), 81);
  assert.equal(await page.locator("td .true").count(), 0);
  await page.keyboard.press("End");
  assert.equal(await page.locator("td .true").count(), 81);
  await page.locator("td .true").first().click();
  assert.match(await page.locator("#reasons").innerText(), /concludes\s+at\(1,1,4\)\s+by this sentence/);
  assert.equal(await page.locator("td .fact").count(), 8);
  assert.deepEqual(faults, []);
});

test("names with two digits are grids too", async () => {
  const { page, faults } = await open(make("wumpus", "ludologic", "sat", "wumpus"), { hash: "#step=9" });
  assert.equal(await page.locator("table.family").count(), 4);
  assert.equal(await page.locator("td .new").getAttribute("title"), "P31: true; see step 9");
  assert.deepEqual(faults, []);
});

test("a clash is shown, and labels and names stay text", async () => {
  const [rules, file] = ["rules.txt", "clash.html"].map((name) => join(folder, name));
  writeFileSync(rules, "<img src=x onerror=alert(1)>: __proto__ & constructor\n</script>: ~__proto__\n");
  assert.equal(spawnSync(join(programs, "ludologic"), ["sat", rules, "--html", file]).status, 1);
  const { page, faults } = await open(file);
  assert.match(await page.locator("#reasons").innerText(), /inconsistent[^]*<img src=x[^]*<\/script>/);
  assert.deepEqual(faults, []);
});
