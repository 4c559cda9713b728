// What a student's own encoding shows on the replay page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { close, make, open } from "./harness.js";

after(close);

test("the page names what rules an option out, and draws the plan", async () => {
  const args = [
    "--encoding",
    "tests/cases/workbench/plan.lp",
    "--rules",
    "google",
    "--size",
    "30",
    "--opponent",
    "random",
  ];
  const { page, faults } = await open(make("plan", "tron-asp", ...args), { hash: "#step=2" });
  assert.match(await page.locator("#reasons").innerText(), /ruled out by line[^]*It shows at\(0,/);
  assert.match(await page.locator(".legend").innerText(), /at\/3/);
  assert.deepEqual(faults, []);
});
