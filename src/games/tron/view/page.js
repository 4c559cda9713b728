// Tron's drawing and reasons. `page.rs` describes the data.
{
  /** @typedef {[number, number]} Cell */
  /** @typedef {CanvasRenderingContext2D} Pen */
  /** @typedef {{seat: number, text: string, note: string, path: Cell[], tables: Table[]}} Decision */
  /** @typedef {{round: number, lengths: number[], alive: boolean[], territory: number[], decisions: Decision[]}} Frame */
  /**
   * @type {{width: number, height: number, walls: Cell[], trails: Cell[][], keepsTrails: boolean,
   *   players: string[], ranks: number[], constraints: string[], frames: Frame[]}}
   */
  const { width, height, walls, trails, keepsTrails, players, ranks, constraints, frames } = data;
  const INKS = ["blue", "orange", "purple", "green"];
  // Each seat has its own kind of line and its own mark on its territory.
  const DASHES = [[], [0.9, 0.25], [0.3, 0.2], [1.3, 0.2, 0.3, 0.2]];
  const MARKS = [[0.4, 0.4, 0.2, 0.2], [0.25, 0.46, 0.5, 0.08], [0.46, 0.25, 0.08, 0.5], [0.1, 0.1, 0.14, 0.14]];
  const [board, key] = [el("canvas"), el("div")];
  stage.append(board, key);

  /** @type {(pen: Pen, cells: number[][], ink: string, thickness: number, dashes: number[]) => void} */
  const line = (pen, cells, ink, thickness, dashes) => {
    pen.beginPath();
    cells.forEach(([x, y]) => pen.lineTo(x + 0.5, y + 0.5));
    [pen.lineWidth, pen.strokeStyle] = [thickness, colour(ink)];
    pen.setLineDash(dashes);
    pen.stroke();
  };

  /** @type {(pen: Pen, x: number, y: number, seat: number) => void} */
  const claim = (pen, x, y, seat) => {
    const [left, top, wide, high] = MARKS[seat];
    [pen.fillStyle, pen.globalAlpha] = [colour(INKS[seat]), 0.1];
    pen.fillRect(x, y, 1, 1);
    pen.globalAlpha = 0.4;
    pen.fillRect(x + left, y + top, wide, high);
    pen.globalAlpha = 1;
  };

  /** @param {Frame} frame @param {boolean} isLast */
  const drawBoard = (frame, isLast) => {
    const unit = Math.min(stage.clientWidth / width, (0.74 * innerHeight) / height);
    const pen = surface(board, width, height, unit);
    pen.fillStyle = colour("panel");
    pen.fillRect(0, 0, width, height);
    [pen.lineWidth, pen.strokeStyle, pen.fillStyle] = [2 / unit, colour("wall"), colour("wall")];
    pen.strokeRect(0, 0, width, height);
    walls.forEach(([x, y]) => pen.fillRect(x, y, 1, 1));
    for (let run = 0, cell = 0; run < frame.territory.length; run += 2) {
      const [owner, end] = [frame.territory[run], cell + frame.territory[run + 1]];
      for (; cell < end; cell++) if (owner) claim(pen, cell % width, Math.floor(cell / width), owner - 1);
    }

    const shown = [...trails.keys()].filter((seat) => frame.alive[seat] || keepsTrails || isLast);
    for (const seat of shown) {
      pen.globalAlpha = frame.alive[seat] || keepsTrails ? 1 : 0.35;
      line(pen, trails[seat].slice(0, frame.lengths[seat]), INKS[seat], 0.2, []);
      line(pen, trails[seat].slice(0, frame.lengths[seat]), INKS[seat], 0.55, DASHES[seat]);
    }
    pen.globalAlpha = 1;
    const head = (/** @type {number} */ seat) => trails[seat][frame.lengths[seat] - 1];
    frame.decisions.forEach(({ seat, path }) => line(pen, [head(seat), ...path], "ink", 0.2, [0.25, 0.2]));
    const radius = Math.max(0.48, 9 / unit);
    for (const seat of shown) {
      const [x, y] = head(seat);
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
      pen.fillStyle = colour(frame.alive[seat] ? INKS[seat] : "faint");
      pen.fill();
      label(pen, String(seat + 1), "panel", 1.5 * radius, y + 0.56, x + 0.5);
    }
  };

  /** @param {Decision} decision */
  const card = ({ seat, text, note, tables }) => {
    const card = el("div.card", el("h2", `${seat + 1}. ${players[seat]}: ${text}`), el("p", note), ...tables.flatMap((table) => costTable(table, constraints)));
    card.style.borderLeft = `6px solid var(--${INKS[seat]})`;
    return card;
  };

  startPlayer(frames.length, (step) => {
    const [frame, isLast] = [frames[step], step === frames.length - 1];
    drawBoard(frame, isLast);
    /** @type {[string, (pen: Pen) => void][]} */
    const keys = players.flatMap((name, seat) => {
      const cells = frame.territory.reduce((sum, value, i, runs) => sum + (i % 2 && runs[i - 1] === seat + 1 ? value : 0), 0);
      return [
        [`${seat + 1}. ${name}`, (pen) => line(pen, [[-0.5, 0], [0.5, 0]], INKS[seat], 0.28, DASHES[seat].map((dash) => dash / 2))],
        [frame.alive[seat] ? `${cells} cells of territory` : "crashed", (pen) => claim(pen, 0, 0, seat)],
      ];
    });
    key.replaceChildren(legend([...keys, ["planned path", (pen) => line(pen, [[-0.5, 0], [0.5, 0]], "ink", 0.1, [0.14, 0.12])]]));
    const places = [...players.keys()].sort((a, b) => ranks[a] - ranks[b]);
    const result = el("div.card", ...places.map((seat) => el("p", `Place ${ranks[seat]}: player ${seat + 1}, ${players[seat]}`)));
    reasons.replaceChildren(el("h2", isLast ? "The result" : `Round ${frame.round}`), ...(isLast ? [result] : frame.decisions.map(card)));
  });
}
