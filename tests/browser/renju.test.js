import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { clickPoint, close, folder, make, open, serve } from "./harness.js";

const site = await serve("renju-play", "--port", "0");
after(close);

/** Black wins, since White's a1 leaves a three open. */
const LOST = "h8 h9 i8 g9 j8 a1 k8 l8 g8".split(" ");

// A review is slow in a debug build.
const waitFor = (page, text) => page.locator("#status", { hasText: text }).waitFor({ timeout: 120_000 });
const moves = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("moves").match(/\S+/g) ?? [];
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const picture = (page) => page.locator("#board").evaluate((canvas) => canvas.toDataURL());
const chances = (page) => page.locator("#graph").getAttribute("aria-label");

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const load = (page, name, content) => page.locator("#picker").setInputFiles(file(name, content));

/** A promise, with the function that resolves it. */
function signal() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

async function save(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  return readFileSync(await download.path(), "utf8");
}

/** The colour in the corner of a point's square on a 15x15 board. */
function cornerColour(page, point) {
  const place = [point.charCodeAt(0) - 96 + 0.2, 15 - Number(point.slice(1)) + 0.2];
  return page.locator("#board").evaluate((canvas, place) => {
    const [x, y] = place.map((units) => (units * canvas.width) / 16);
    return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
  }, place);
}

test("a person plays, and a saved game comes back with its chances", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move.*Rule: Renju/);
  await clickPoint(page, "h8");
  await page.getByText("The engine played").waitFor();
  const [played, drawn, graph, saved] = [moves(page), await picture(page), await chances(page), await save(page)];
  assert.match(saved, new RegExp(`^# renju 15x15\n\\? h8=\\d+ ${played[1]}=\\d+\n$`));
  assert.match(graph, /\d+% after move 1, \d+% after move 2/);

  await press(page, "New game");
  await page.waitForURL(/moves=$/);
  await load(page, "saved.txt", saved);
  await page.waitForURL(/moves=h8/);
  await page.reload();
  await waitFor(page, /Black to move/);
  const [before, now] = [graph, await chances(page)].map((text) => text.match(/\d+(?=%)/g).map(Number));
  assert.ok(now.length === 2 && now.every((chance, ply) => Math.abs(chance - before[ply]) <= 1));
  assert.deepEqual([moves(page), await picture(page), faults], [played, drawn, []]);
});

test("a lost game is stepped through, reviewed and varied, and is still there", async () => {
  const { page, faults } = await open(site, { hash: `#side=white&moves=${LOST.join("+")}` });
  await waitFor(page, /Black wins with five/);
  const end = await picture(page);
  assert.match(await page.locator("#board").getAttribute("aria-label"), /five in a row on g8 h8 i8 j8 k8/);
  assert.notDeepEqual(await cornerColour(page, "j8"), await cornerColour(page, "l8"));
  await page.keyboard.press("ArrowLeft");
  await waitFor(page, /After move 8 of 9/);
  await press(page, "Undo");
  await waitFor(page, /White to move.*After move 7 of 9/);
  await page.keyboard.press("ArrowRight");
  await press(page, "9. g8");
  assert.equal(await picture(page), end);

  await press(page, "Review");
  await waitFor(page, /let in a forced win for Black/);
  assert.match(await chances(page), /100% after move 9/);
  await press(page, /^5\.\sj8/);
  await clickPoint(page, "k8");
  await page.getByText("The engine played").waitFor();
  assert.deepEqual(moves(page).slice(0, 6), [...LOST.slice(0, 5), "k8"]);
  await press(page, "Back to the game");
  assert.deepEqual([moves(page), await picture(page), faults], [LOST, end, []]);
});

test("the menus are for the next game, and neither that nor an address loses the last", async () => {
  const { page, faults } = await open(site, { hash: "#moves=h8+i9" });
  await waitFor(page, /Black to move/);
  await page.locator("#rule").selectOption("freestyle");
  await page.locator("#side").selectOption("white");
  await page.locator("#size").selectOption("9");
  await waitFor(page, /Black to move.*Renju, on 15x15. You play Black/);
  await press(page, "New game");
  await page.waitForURL(/rule=freestyle&size=9&moves=e5$/);
  await press(page, "Previous game");
  assert.deepEqual(moves(page), ["h8", "i9"]);

  await page.goto(`${site}#side=both&rule=standard&moves=c3`);
  await waitFor(page, /White to move.*standard gomoku/);
  await page.goto(`${site}#moves=c3+c3`);
  await waitFor(page, /Could not open the game in the address: move 2, c3, is taken/);
  await page.locator("#shown").selectOption({ index: 0 });
  assert.deepEqual([moves(page), faults], [["h8", "i9"], []]);
});

test("files open packed, by number and up to an illegal move, and a fault names the file", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move/);
  await load(page, "two.txt.gz", gzipSync("h8 i9\nh7 i6 j5\n"));
  await page.waitForURL(/moves=h8\+i9$/);
  await page.getByLabel("Game of 2 in two.txt.gz").fill("2");
  await page.keyboard.press("Enter");
  await page.waitForURL(/side=white.*moves=h7\+i6\+j5$/);
  await load(page, "cut.psq", "Piskvorky 20x20, 0:0, 0\n1,1,0\n2,2,0\n1,1,0\n");
  await waitFor(page, /20x20.*cut.psq is opened only up to move 2: move 3, a20, is taken/);
  await load(page, "bad.txt", "h8 <img/src=x>");
  await waitFor(page, /Could not load bad.txt: .*`<img\/src=x>` is no point/);
  await press(page, "New game");
  await page.waitForURL(/size=15&moves=$/);
  assert.deepEqual(faults, []);
});

test("the engine still moves after a bad file and a click while it thinks", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move/);
  const [asked, released] = [signal(), signal()];
  await page.route("**/ask", async (route) => {
    if (route.request().postDataJSON().strength) await (asked.resolve(), released.promise);
    await route.continue();
  });
  await clickPoint(page, "h8");
  await asked.promise;
  await load(page, "bad.txt", "h8 oops");
  await waitFor(page, /Thinking.*Could not load bad.txt/);
  await clickPoint(page, "a1");
  released.resolve();
  await page.getByText("The engine played").waitFor();
  assert.ok(moves(page).length === 2 && !moves(page).includes("a1"));
  assert.deepEqual(faults, []);
});

test("a hint stands out, and only Enter plays what is typed", async () => {
  const { page, faults } = await open(site, { hash: "#moves=h8+f8" });
  await waitFor(page, /Black to move/);
  await page.locator("#typed").fill("h1");
  await press(page, "Hint");
  const hinted = (await page.getByText(/^Hint: /).textContent()).split(" ")[1];
  assert.deepEqual(
    [moves(page), await cornerColour(page, hinted)],
    [
      ["h8", "f8"],
      [0, 104, 63],
    ],
  );
  assert.doesNotMatch(await page.locator("main").innerText(), /chance(?! of winning)/);
  await page.locator("#typed").press("Enter");
  await page.waitForURL(/moves=h8\+f8\+h1/);
  assert.deepEqual(faults, []);
});

test("forbidden points are refused under Renju only, on a narrow screen too", async () => {
  const hash = "#side=both&moves=g8+a1+i8+a3+h7+a5+h9+a7";
  const { page, faults } = await open(site, { hash, width: 360, colorScheme: "dark" });
  await waitFor(page, /Black to move/);
  await clickPoint(page, "h8");
  await waitFor(page, /h8 is forbidden to Black: a double three/);
  await page.goto(`${site}${hash}&rule=freestyle`);
  await waitFor(page, /freestyle gomoku/);
  for (const point of ["h8", "o1", "f8", "o3", "j8"]) {
    await page.locator("#typed").fill(point);
    await page.keyboard.press("Enter");
    await page.waitForURL(new RegExp(`${point}$`));
  }
  await waitFor(page, /Black wins with five in a row.*freestyle gomoku/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(faults, []);
});

test("a position is set up, solved, stepped through and saved", async () => {
  const { page, faults } = await open(site);
  await waitFor(page, /Black to move/);
  await press(page, "Set up a position");
  await page.locator("#stone").selectOption("white");
  for (const point of ["h8", "i8", "a1", "h9", "i7", "a1"]) await clickPoint(page, point);
  await page.locator("#first").selectOption("white");
  await waitFor(page, /White to move/);
  await press(page, "Solve");
  await page.getByText(/White .*wins by threats/).waitFor();
  await page.getByText(/proven the shortest/).waitFor();
  assert.equal(await save(page), "(;GM[4]FF[4]SZ[15]RU[renju]AW[hh][ih][hg][ii]PL[W])\n");
  await press(page, "Step through it");
  await waitFor(page, /Black to move.*After move 1 of/);

  await load(page, "three.sgf", "(;AB[bo][do][eo]AW[hh]PL[W])");
  await page.waitForURL(/black=b1/);
  await press(page, "Defences");
  await page.getByText("Black threatens to win: c1").waitFor({ timeout: 120_000 });
  assert.deepEqual([await cornerColour(page, "c1"), faults], [[0, 104, 63], []]);
});

test("the beginner answers the same move in several ways", async () => {
  const { page } = await open(site, { hash: "#strength=1" });
  const replies = new Set();
  for (let game = 0; game < 8; game++) {
    await page.waitForURL(/moves=$/);
    await clickPoint(page, "h8");
    await page.waitForURL(/moves=h8\+\w+$/);
    replies.add(moves(page)[1]);
    await press(page, "New game");
  }
  assert.ok(replies.size > 1);
});

test("a review's page leads to the losing move", async () => {
  const review = make("review", "renju-play", "analyse", file("lost.txt", LOST.join(" ")), "--nodes", "100");
  const { page, faults } = await open(review, { width: 360 });
  await page.getByRole("link", { name: "Go to move 6" }).click();
  await page.getByText(/It lets in a forced win: (g8|k8)/).waitFor();
  await page.getByText(/Better was/).waitFor();
  await page.locator("#graph").click({ position: { x: 41, y: 40 } });
  assert.match(await page.locator("#position").textContent(), /step 0 of 9/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(faults, []);
});
