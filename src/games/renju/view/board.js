// The board, for all Renju pages.
/* exported goban */

/** @typedef {{mover: string, forbidden: [string, string][], ending: string | null, five: string[]}} Position */
/** @typedef {{size: number, black?: string[], white?: string[], moves: string[]}} Stones `moves` may hold "pass" */
/**
 * What is drawn over a position.
 * @typedef {object} Overlay
 * @property {[string, number][]} [shares] each point with its share of the search
 * @property {string[]} [best] points to single out
 * @property {string[]} [line] moves that might follow
 */

const goban = (() => {
  const { stage, colour, surface, label, shape, disc } = viewer;
  const SQUARE = [
    [-0.4, -0.4],
    [0.4, -0.4],
    [0.4, 0.4],
    [-0.4, 0.4],
  ];

  /** @param {string} side */
  const other = (side) => (side === "black" ? "white" : "black");

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} size
   */
  function drawGrid(pen, size) {
    pen.fillStyle = colour("wood");
    pen.fillRect(1, 0, size, size);
    pen.strokeStyle = colour("black");
    for (let i = 0; i < size; i++) {
      pen.moveTo(1.5, i + 0.5);
      pen.lineTo(size + 0.5, i + 0.5);
      pen.moveTo(i + 1.5, 0.5);
      pen.lineTo(i + 1.5, size - 0.5);
      label(pen, String(size - i), "faint", 0.42, i + 0.53);
      label(pen, String.fromCharCode(97 + i), "faint", 0.42, size + 0.5, i + 1.5);
    }
    pen.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} side
   * @param {string} text
   */
  function drawStone(pen, side, text, radius = 0.46) {
    disc(pen, radius, "black");
    disc(pen, radius - 0.03, side);
    label(pen, text, other(side), text.length < 3 ? 0.42 : 0.34);
  }

  /**
   * Draws the board after `step` of the moves, with a margin of one unit for its letters and numbers.
   * @param {HTMLElement} canvas
   * @param {Stones} stones
   * @param {Position[]} positions one for the start, and one after each move
   * @param {number} step
   * @param {Overlay} overlay
   */
  function drawBoard(canvas, { size, black = [], white = [], moves }, positions, step, overlay = {}) {
    const { shares = [], best = [], line = [] } = overlay;
    const { mover, forbidden, five } = positions[step];
    const unit = Math.min(stage.clientWidth, 0.78 * innerHeight) / (size + 1);
    const pen = surface(canvas, size + 1, size + 1, unit);
    /** @type {(point: string, draw: () => void) => void} */
    const at = (point, draw) => {
      if (point === "pass") return;
      pen.save();
      pen.translate(point.charCodeAt(0) - 96, size - Number(point.slice(1)));
      draw();
      pen.restore();
    };
    pen.lineWidth = 1 / unit;
    drawGrid(pen, size);

    const shown = new Map(shares.filter(([, share]) => share >= 0.005));
    for (const point of new Set([...shown.keys(), ...best])) {
      const share = shown.get(point);
      at(point, () => {
        pen.globalAlpha = best.includes(point) ? 1 : 0.5 + 0.35 * Math.min(1, 4 * (share ?? 0));
        shape(pen, SQUARE, best.includes(point) ? "best" : "heat");
        pen.globalAlpha = 1;
        if (share) label(pen, (100 * share).toFixed(0), "white", 0.42);
      });
    }
    forbidden.forEach(([point]) => at(point, () => label(pen, "×", "foul", 1)));
    five.forEach((point) => at(point, () => disc(pen, 0.6, "best")));
    if (step > 0 && !five.length) at(moves[step - 1], () => disc(pen, 0.55, "foul"));
    black.forEach((point) => at(point, () => drawStone(pen, "black", "")));
    white.forEach((point) => at(point, () => drawStone(pen, "white", "")));
    moves
      .slice(0, step)
      .forEach((point, ply) => at(point, () => drawStone(pen, positions[ply].mover, String(ply + 1))));
    line.forEach((point, ply) =>
      at(point, () => {
        shape(pen, SQUARE, "heat");
        drawStone(pen, ply % 2 ? other(mover) : mover, String(ply + 1), 0.36);
      }),
    );
    canvas.role = "img";
    canvas.ariaLabel = five.length ? `The board, with five in a row on ${five.join(" ")}` : "The board";
  }

  /**
   * The point under a click on the board, if there is one.
   * @param {HTMLElement} canvas
   * @param {number} size
   * @param {MouseEvent} click
   */
  function pointAt(canvas, size, { offsetX, offsetY }) {
    const unit = canvas.clientWidth / (size + 1);
    const [column, row] = [Math.floor(offsetX / unit) - 1, size - Math.floor(offsetY / unit)];
    return column >= 0 && column < size && row > 0 ? String.fromCharCode(97 + column) + row : null;
  }

  return { other, drawBoard, pointAt };
})();
