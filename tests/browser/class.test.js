// The pages of `hitman-solve grade --out`.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { close, folder, open, run } from "./harness.js";

after(close);

const [projects, marks] = ["projects", "marks"].map((name) => join(folder, name));
const student = "<b>Zoé #1";
mkdirSync(projects);
copyFileSync("examples/course_project.py", join(projects, `${student}.py`));
run("hitman-solve", "grade", "--class", projects, "maps/6x7.txt", "--out", marks);

test("the index flags unfounded claims, and leads to the game", async () => {
  const { page, faults } = await open(join(marks, "index.html"));
  assert.equal(await page.locator("td").first().innerText(), student);
  assert.equal(await page.locator(".flagged").first().innerText(), "40");
  assert.deepEqual(faults, []);
  await page.getByRole("link", { name: "6x7.txt" }).click();
  await page.getByText("Phase 1: score 84").waitFor();
});

test("a game shows a second world, each penalty and the first action that is on no optimal plan", async () => {
  const { page, faults } = await open(join(marks, student, "6x7.html"));
  assert.equal(await page.locator("#audit canvas").count(), 1);
  const moments = await page.locator(".moments li").allInnerTexts();
  assert.equal(moments.filter((text) => text.includes("on no optimal plan")).length, 1);
  assert.ok(moments.some((text) => text.includes("a penalty of 5")));
  await page.locator(".moments a").first().click();
  await page.getByText("Phase 2: the mission").waitFor();
  assert.deepEqual(faults, []);
});
