// The board and the engine's thoughts, for both Renju pages.
/* exported goban */

/** @typedef {{line: string[], chance: number, proven: boolean, simulations: number, candidates: [string, number, number][]}} Thought */
/**
 * @typedef {object} Goban
 * @property {number} size
 * @property {string[]} moves
 * @property {[string, string][]} forbidden each point with its kind
 * @property {[string, number][]} heat each point with its share
 * @property {string} [best]
 */

const goban = (() => {
  const { stage, el, colour, surface, label, shape, disc } = viewer;

  /**
   * Draws the board with a margin of one unit for its letters and numbers.
   * @param {HTMLElement} canvas
   * @param {Goban} goban
   */
  function drawStones(canvas, { size, moves, forbidden, heat, best }) {
    const unit = Math.min(stage.clientWidth, 0.78 * innerHeight) / (size + 1);
    const pen = surface(canvas, size + 1, size + 1, unit);
    pen.fillStyle = colour("wood");
    pen.fillRect(1, 0, size, size);
    [pen.lineWidth, pen.strokeStyle] = [1 / unit, colour("black")];
    for (let i = 0; i < size; i++) {
      pen.moveTo(1.5, i + 0.5);
      pen.lineTo(size + 0.5, i + 0.5);
      pen.moveTo(i + 1.5, 0.5);
      pen.lineTo(i + 1.5, size - 0.5);
      label(pen, String(size - i), "faint", 0.42, i + 0.53);
      label(pen, String.fromCharCode(97 + i), "faint", 0.42, size + 0.5, i + 1.5);
    }
    pen.stroke();

    /** @type {(point: string, draw: () => void) => void} */
    const at = (point, draw) => {
      pen.save();
      pen.translate(point.charCodeAt(0) - 96, size - Number(point.slice(1)));
      draw();
      pen.restore();
    };
    for (const [point, share] of heat.filter(([, share]) => share >= 0.005)) {
      at(point, () => {
        pen.globalAlpha = 0.6 + 0.4 * Math.min(1, 4 * share);
        shape(
          pen,
          [
            [-0.4, -0.4],
            [0.4, -0.4],
            [0.4, 0.4],
            [-0.4, 0.4],
          ],
          "heat",
        );
        pen.globalAlpha = 1;
        label(pen, (100 * share).toFixed(0), "white", 0.42);
      });
    }
    pen.lineWidth = 0.09;
    if (best) at(best, () => pen.strokeRect(0.04, 0.04, 0.92, 0.92));
    forbidden.forEach(([point]) => at(point, () => label(pen, "×", "foul", 1)));
    moves.forEach((point, ply) =>
      at(point, () => {
        const [own, other] = ply % 2 ? ["white", "black"] : ["black", "white"];
        if (ply === moves.length - 1) disc(pen, 0.55, "foul");
        disc(pen, 0.46, "black");
        disc(pen, 0.43, own);
        label(pen, String(ply + 1), other, ply < 99 ? 0.42 : 0.34);
      }),
    );
  }

  /**
   * @param {string} heading
   * @param {string} mover
   * @param {Thought} thought
   */
  function thoughtCard(heading, mover, { line, chance, proven, simulations, candidates }) {
    const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(0)}%`;
    const proof = `A proven ${["loss", "draw", "win"][Math.round(2 * chance)]} for ${mover}.`;
    const rows = candidates.map(([point, visits, chance], rank) =>
      el(rank ? "tr" : "tr.chosen", el("td", point), el("td", percent(chance)), el("td", String(visits))),
    );
    const head = el("tr", el("th", "move"), el("th", "chance"), el("th", "simulations"));
    return el(
      "div.card",
      el("h2", heading),
      el("p", proven ? proof : `${mover}'s chance of winning is ${percent(chance)}.`),
      el("p.note", `Expecting ${line.slice(0, 16).join(" ")}`),
      rows.length && simulations ? el("table", head, ...rows) : "",
    );
  }

  return { drawStones, thoughtCard };
})();
