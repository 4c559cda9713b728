// The page of `ludologic plan`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { close, folder, make, open, programs } from "./harness.js";

after(close);

test("a step shows the facts that it changes, and links to the step that needs it", async () => {
  const { page, faults } = await open(make("vault", "ludologic", "plan", "vault"), { hash: "#step=3" });
  assert.deepEqual(await page.locator(".card .added").allInnerTexts(), ["(has key)"]);
  assert.deepEqual(await page.locator(".card .deleted").allInnerTexts(), ["(lies key study)"]);
  await page.getByRole("link", { name: "step 7, (unlock" }).click();
  await page.getByText("Step 7:").waitFor();
  assert.deepEqual(await page.locator(".card .deleted").allInnerTexts(), ["(shut steel)"]);
  await page.keyboard.press("End");
  assert.deepEqual(await page.locator(".card .goal").allInnerTexts(), ["(has gold)", "(in hall)"]);
  assert.deepEqual(faults, []);
});

test("a checked plan is shown up to where it fails", async () => {
  const [plan, file] = ["mine.plan", "mine.html"].map((name) => join(folder, name));
  writeFileSync(plan, "(ferry goat left right)\n(ferry wolf left right)\n");
  assert.equal(spawnSync(join(programs, "ludologic"), ["plan", "river", "--check", plan, "--html", file]).status, 1);
  const { page, faults } = await open(file, { hash: "#step=1" });
  assert.match(
    await page.locator(".failure").innerText(),
    /step 2, \(ferry wolf left right\), needs \(farmer-at left\)/,
  );
  assert.deepEqual(faults, []);
});
