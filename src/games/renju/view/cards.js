// What stands beside the board: the engine's thoughts, a review's verdicts, and the course of the game.
/* exported cards */

/** @typedef {{line: string[], chance: number, proven: boolean, simulations: number, candidates: [string, number, number][]}} Thought */
/**
 * @typedef {object} Verdict
 * @property {number} number
 * @property {string} colour
 * @property {string} move
 * @property {number} chance Black's
 * @property {boolean} proven
 * @property {{move: string, chance: number, line: string[]} | null} better
 * @property {string[] | null} lets_in
 * @property {string[] | null} misses
 */

const cards = (() => {
  const { reasons, el, colour, surface, label } = viewer;
  const GRAPH_HEIGHT = 96;
  /** The room for the graph's labels, in pixels. */
  const GRAPH_MARGIN = 40;

  /** @param {number} share */
  const percent = (share) => `${(100 * share).toFixed(0)}%`;
  /** @param {string} side */
  const named = (side) => (side === "black" ? "Black" : "White");
  /**
   * Turns a side's chance into Black's, and back.
   * @param {string} side
   * @param {number} chance
   */
  const forBlack = (side, chance) => (side === "black" ? chance : 1 - chance);

  /**
   * @param {string} text
   * @param {() => void} act
   */
  function button(text, act) {
    return Object.assign(el("button", text), { onclick: act });
  }

  /**
   * Each candidate's share of the simulations. Those of a tree that was kept from the last move count too.
   * @param {Thought} thought
   * @returns {[string, number][]}
   */
  function shares({ candidates, simulations }) {
    const listed = candidates.reduce((sum, [, visits]) => sum + visits, 0);
    return candidates.map(([point, visits]) => [point, visits / Math.max(listed, simulations)]);
  }

  /**
   * @param {string} heading
   * @param {string} side
   * @param {Thought} thought
   */
  function thoughtCard(heading, side, { line, chance, proven, simulations, candidates }) {
    const proof = `A proven ${["loss", "draw", "win"][Math.round(2 * chance)]} for ${named(side)}.`;
    const rows = candidates.map(([point, visits, chance], rank) =>
      el(rank ? "tr" : "tr.chosen", el("td", point), el("td", percent(chance)), el("td", String(visits))),
    );
    const head = el("tr", el("th", "move"), el("th", "chance of winning"), el("th", "simulations"));
    return el(
      "div.card",
      el("h2", heading),
      el("p", proven ? proof : `${named(side)}'s chance of winning is ${percent(chance)}.`),
      line.length > 1 ? el("p.note", `Expecting ${line.slice(0, 16).join(" ")}`) : "",
      rows.length && simulations ? el("table", head, ...rows) : "",
    );
  }

  /** @param {Verdict} verdict */
  function verdictCard({ number, colour: side, move, chance, proven, better, lets_in: letsIn, misses }) {
    const proof = `It is a proven ${["win for White", "draw", "win for Black"][Math.round(2 * chance)]}.`;
    return el(
      "div.card",
      el("h2", `Move ${number}: ${named(side)} ${move === "pass" ? "passes" : `plays ${move}`}`),
      el("p", proven ? proof : `Black's chance of winning is now ${percent(chance)}.`),
      misses ? el("p.flagged", `It misses a forced win: ${misses.join(" ")}`) : "",
      letsIn ? el("p.flagged", `It lets in a forced win: ${letsIn.join(" ")}`) : "",
      better ? el("p", `Better was ${better.move}, after which Black's chance is ${percent(better.chance)}.`) : "",
      better && better.line.length > 1 ? el("p.note", `Expecting ${better.line.slice(0, 16).join(" ")}`) : "",
    );
  }

  /**
   * What to draw after the move of a verdict.
   * @param {Verdict | undefined} verdict
   * @returns {Overlay}
   */
  const verdictOverlay = (verdict) => ({
    best: verdict?.better ? [verdict.better.move] : [],
    line: verdict?.lets_in ?? [],
  });

  /**
   * Black's chance after each move, as a line. A click goes to that move.
   * @param {(number | null)[]} chances
   * @param {number} step
   * @param {(step: number) => void} goTo
   */
  function graph(chances, step, goTo) {
    const canvas = el("canvas");
    const width = reasons.clientWidth - 30;
    const pen = surface(canvas, width, GRAPH_HEIGHT, 1);
    const stride = (width - GRAPH_MARGIN - 4) / Math.max(chances.length, 10);
    const x = (/** @type {number} */ moves) => GRAPH_MARGIN + moves * stride;
    const y = (/** @type {number} */ chance) => 8 + (1 - chance) * (GRAPH_HEIGHT - 16);
    for (const level of [0, 0.5, 1]) {
      pen.fillStyle = colour("line");
      pen.fillRect(GRAPH_MARGIN, y(level), width, 1);
      label(pen, percent(level), "faint", 11, y(level), GRAPH_MARGIN / 2);
    }
    pen.fillStyle = colour("red");
    pen.fillRect(x(step) - 1, 0, 2, GRAPH_HEIGHT);
    [pen.lineWidth, pen.strokeStyle, pen.fillStyle] = [2, colour("blue"), colour("blue")];
    chances.forEach((chance, ply) => {
      if (chance === null) return;
      pen.lineTo(x(ply + 1), y(chance));
      pen.fillRect(x(ply + 1) - 2, y(chance) - 2, 4, 4);
    });
    pen.stroke();
    canvas.onclick = ({ offsetX }) => goTo(Math.round((offsetX - GRAPH_MARGIN) / stride));
    const known = chances.flatMap((chance, ply) => (chance === null ? [] : `${percent(chance)} after move ${ply + 1}`));
    Object.assign(canvas, {
      id: "graph",
      role: "img",
      ariaLabel: `Black's chance: ${known.join(", ") || "not known"}`,
    });
    return canvas;
  }

  /**
   * Shows the graph and the list of moves in `card`. A review marks a weak move with "?", and a decisive one with "??".
   * @param {HTMLElement} card
   * @param {{moves: string[], chances: (number | null)[], verdicts?: Verdict[]}} course with Black's chances
   * @param {number} step
   * @param {(step: number) => void} goTo
   */
  function showCourse(card, { moves, chances, verdicts = [] }, step, goTo) {
    const entries = moves.map((move, ply) => {
      const verdict = verdicts[ply];
      const isDecisive = Boolean(verdict?.lets_in || verdict?.misses);
      const entry = button(`${ply + 1}.\u00a0${move}${isDecisive ? "??" : verdict?.better ? "?" : ""}`, () =>
        goTo(ply + 1),
      );
      entry.classList.toggle("flagged", isDecisive);
      entry.ariaCurrent = String(ply + 1 === step);
      return entry;
    });
    const list = Object.assign(el("div.moves.scroll", ...entries), { id: "moves" });
    card.replaceChildren(el("h2", "Black's chance of winning"), graph(chances, step, goTo), list);
    list.scrollTop = (entries[step - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  return { named, forBlack, button, shares, thoughtCard, verdictCard, verdictOverlay, showCourse };
})();
