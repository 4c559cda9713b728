// Times the pages of the largest usual games: `cargo build --release && LUDOLOGIC_BIN=target/release npm run timing`.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { close, folder, make, open, run } from "./harness.js";

/** Runs in the page: the milliseconds that each of 100 jumps along the timeline takes to draw. */
function scrub() {
  const timeline = document.getElementById("timeline");
  return Array.from({ length: 100 }, (_, percent) => {
    const started = performance.now();
    timeline.value = Math.round((percent * timeline.max) / 99);
    timeline.dispatchEvent(new Event("input"));
    // Reading a pixel waits until the drawing is done.
    document
      .querySelectorAll("#stage canvas")
      .forEach((canvas, i) => i < 2 && canvas.getContext("2d").getImageData(0, 0, 1, 1));
    return performance.now() - started;
  });
}

writeFileSync(join(folder, "50.txt"), run("hitman-solve", "generate", "--size", "50"));
const games = {
  "Hitman, 50x50": ["hitman-solve", join(folder, "50.txt")],
  "Tron, 64x40, four players": ["tron-asp", "--players", "4"],
};
console.log("| Page | Size | Opens in | A jump, mean | A jump, worst |\n|---|---|---|---|---|");
for (const [name, command] of Object.entries(games)) {
  const file = make(command[0], ...command);
  const { page } = await open(file);
  const opened = await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventStart);
  const jumps = await page.evaluate(scrub);
  const times = [opened, jumps.reduce((a, b) => a + b) / jumps.length, Math.max(...jumps)].map(
    (ms) => `${ms.toFixed(0)} ms`,
  );
  console.log(`| ${name} | ${(statSync(file).size / 1e6).toFixed(1)} MB | ${times.join(" | ")} |`);
}
await close();
