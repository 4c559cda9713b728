// Tron's drawing and reasons. `page.rs` describes the data.
{
  const { data, stage, seatColours, el, colour, surface, label, legend, drawMarks, replay } = viewer;

  /** @typedef {[number, number]} Cell */
  /** @typedef {CanvasRenderingContext2D} Pen */
  /** @typedef {{heads: Cell[], alive: boolean[], territory: number[], paths: [number, Cell[]][]}} Position */
  const { setup, players, frames } = /** @type {Replay<Position>} */ (data);
  /** @type {string[]} the lines of a map file */
  const [size, ...rows] = setup.board;
  const [width, height] = size.split(" ").map(Number);
  const walls = rows.flatMap((row, y) => [...row].flatMap((symbol, x) => (symbol === "#" ? [[x, y]] : [])));
  const keepsTrails = setup.rules === "google";
  // Each seat has its own kind of line and its own mark on its territory.
  const DASHES = [[], [0.9, 0.25], [0.3, 0.2], [1.3, 0.2, 0.3, 0.2]];
  const MARKS = [
    [0.4, 0.4, 0.2, 0.2],
    [0.25, 0.46, 0.5, 0.08],
    [0.46, 0.25, 0.08, 0.5],
    [0.1, 0.1, 0.14, 0.14],
  ];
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
    [pen.fillStyle, pen.globalAlpha] = [colour(seatColours[seat]), 0.1];
    pen.fillRect(x, y, 1, 1);
    pen.globalAlpha = 0.4;
    pen.fillRect(x + left, y + top, wide, high);
    pen.globalAlpha = 1;
  };

  /** @type {(seat: number, step: number) => Cell[]} the cells that a head has been on up to a step */
  const trail = (seat, step) => {
    const heads = frames.slice(0, step + 1).map(({ position }) => position.heads[seat]);
    return heads.filter(([x, y], i) => i === 0 || x !== heads[i - 1][0] || y !== heads[i - 1][1]);
  };

  /** @type {(position: Position, step: number) => Pen} */
  const drawBoard = (position, step) => {
    const isLast = step === frames.length - 1;
    const unit = Math.min(stage.clientWidth / width, (0.74 * innerHeight) / height);
    const pen = surface(board, width, height, unit);
    pen.fillStyle = colour("panel");
    pen.fillRect(0, 0, width, height);
    [pen.lineWidth, pen.strokeStyle, pen.fillStyle] = [2 / unit, colour("wall"), colour("wall")];
    pen.strokeRect(0, 0, width, height);
    walls.forEach(([x, y]) => pen.fillRect(x, y, 1, 1));
    for (let run = 0, cell = 0; run < position.territory.length; run += 2) {
      const [owner, end] = [position.territory[run], cell + position.territory[run + 1]];
      for (; cell < end; cell++) if (owner) claim(pen, cell % width, Math.floor(cell / width), owner - 1);
    }

    const shown = [...players.keys()].filter((seat) => position.alive[seat] || keepsTrails || isLast);
    for (const seat of shown) {
      pen.globalAlpha = position.alive[seat] || keepsTrails ? 1 : 0.35;
      const cells = trail(seat, step);
      line(pen, cells, seatColours[seat], 0.2, []);
      line(pen, cells, seatColours[seat], 0.55, DASHES[seat]);
    }
    pen.globalAlpha = 1;
    position.paths.forEach(([seat, path]) => line(pen, [position.heads[seat], ...path], "ink", 0.2, [0.25, 0.2]));
    const radius = Math.max(0.48, 9 / unit);
    for (const seat of shown) {
      const [x, y] = position.heads[seat];
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
      pen.fillStyle = colour(position.alive[seat] ? seatColours[seat] : "faint");
      pen.fill();
      label(pen, String(seat + 1), "panel", 1.5 * radius, y + 0.56, x + 0.5);
    }
    return pen;
  };

  replay((/** @type {Position} */ position, step) => {
    const tables = frames[step].decisions.flatMap((decision) => decision.tables);
    const markKeys = drawMarks(drawBoard(position, step), tables, (x, y) => [x, y]);
    /** @type {[string, (pen: Pen) => void][]} */
    const keys = players.flatMap((name, seat) => {
      const cells = position.territory.reduce(
        (sum, value, i, runs) => sum + (i % 2 && runs[i - 1] === seat + 1 ? value : 0),
        0,
      );
      return [
        [
          `${seat + 1}. ${name}`,
          (pen) =>
            line(
              pen,
              [
                [-0.5, 0],
                [0.5, 0],
              ],
              seatColours[seat],
              0.28,
              DASHES[seat].map((dash) => dash / 2),
            ),
        ],
        [position.alive[seat] ? `${cells} cells of territory` : "crashed", (pen) => claim(pen, 0, 0, seat)],
      ];
    });
    key.replaceChildren(
      legend([
        ...keys,
        ...markKeys,
        [
          "planned path",
          (pen) =>
            line(
              pen,
              [
                [-0.5, 0],
                [0.5, 0],
              ],
              "ink",
              0.1,
              [0.14, 0.12],
            ),
        ],
      ]),
    );
  });
}
