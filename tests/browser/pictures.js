// Makes the pictures in docs/: `cargo build && npm run pictures`.
import { copyFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { clickCell, close, folder, make, open, run, serve } from "./harness.js";

const hitman = await open(make("hitman", "hitman-solve", "maps/8x8-watched.txt", "--strategy", "nearest"), {
  hash: "#step=14",
  height: 740,
});
await clickCell(hitman.page, [2, 1], [8, 8]);
await hitman.page.screenshot({ path: "docs/hitman.png" });

const tron = await open(make("tron", "tron-asp", "--players", "4", "--seed", "2"), {
  hash: "#step=70",
  colorScheme: "dark",
});
await tron.page.screenshot({ path: "docs/tron.png" });

const bomberland = await open(make("bomberland", "bomberland-bot", "--seed", "1"), { hash: "#step=121", height: 860 });
await bomberland.page.screenshot({ path: "docs/bomberland.png" });

const renju = await open(await serve("renju-play", "--port", "0"), {
  hash: "#moves=h8+i9+j6+g9+j9+j8+h10+h7+g10+i10+i7+k5",
  height: 900,
});
await renju.page.getByText("Black to move").waitFor();
await renju.page.getByRole("button", { name: "Review" }).click();
await renju.page.locator("#status", { hasText: "let in" }).waitFor({ timeout: 120_000 });
await renju.page.keyboard.press("End");
await renju.page.getByRole("button", { name: "Hint" }).click();
await renju.page.getByText("Hint:").waitFor();
await renju.page.screenshot({ path: "docs/renju.png" });

const { steps } = JSON.parse(run("ludologic", "sat", "sudoku-hard", "--steps", "--json"));
const sudoku = await open(make("sudoku", "ludologic", "sat", "sudoku-hard"), {
  hash: `#step=${1 + steps.findIndex((step) => step.premises.length === 4)}`,
  height: 800,
});
await sudoku.page.screenshot({ path: "docs/sat.png" });

const plan = await open(make("plan", "ludologic", "plan", "vault"), { hash: "#step=5", height: 700 });
await plan.page.screenshot({ path: "docs/plan.png" });

const projects = mkdtempSync(join(folder, "projects-"));
copyFileSync("examples/course_project.py", join(projects, "bob.py"));
run("hitman-solve", "grade", "--class", projects, "maps/6x7.txt", "--out", join(folder, "marks"));
const graded = await open(join(folder, "marks", "bob", "6x7.html"), { height: 865 });
await graded.page.screenshot({ path: "docs/class.png" });

const arena = await open(
  make("arena", "tron-asp", "arena", "palkia", "attack", "survive", "starter", "--games", "40"),
  { height: 560 },
);
await arena.page.screenshot({ path: "docs/arena.png" });
await close();
