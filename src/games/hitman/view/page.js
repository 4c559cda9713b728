// Hitman's drawing and reasons. `page.rs` describes the data.
{
  const { data, stage, reasons, el, colour, surface, label, tile, shape, disc, legend, stepLink, startPlayer } = viewer;

  /** @typedef {[number, number]} Cell */
  /** @typedef {CanvasRenderingContext2D} Pen */
  /**
   * @typedef {object} Frame
   * @property {Cell} at
   * @property {number} facing
   * @property {number} penalties
   * @property {string} text
   * @property {number} [cost]
   * @property {Cell[]} sight
   * @property {Cell[]} [watched]
   * @property {Cell} [emptied]
   * @property {[Cell, string, number | null][]} [learnt]
   * @property {[Cell, number][]} [odds]
   * @property {number} [elsewhere]
   */
  /** @typedef {{moments: [number, string][], unfounded: [Cell, string][], worlds: string[][][], traceback: string}} Review */
  /**
   * @type {{rows: string[][], frames: Frame[], missionFrom: number, results: string[],
   *   proofs: [string, number[]][], premises: [string, Cell | null, number][], review?: Review}}
   */
  const { rows, frames, missionFrom, results, proofs, premises, review } = data;
  const [width, height] = [rows[0].length, rows.length];
  const [truth, known, chart] = [el("canvas"), el("canvas"), el("canvas")];
  const [truthTitle, knownPane, key] = [
    el("h2"),
    el("div", el("h2", review ? "What follows from his observations" : "What he knows"), known),
    el("div"),
  ];
  stage.append(el("div.pair", el("div", truthTitle, truth), knownPane), key, el("h2", "Penalties"), chart);
  known.id = "known";
  known.style.cursor = "pointer";
  /** @type {Cell | null} */
  let selected = null;

  /** @param {Cell} cell */
  const index = ([x, y]) => y * width + x;

  /** @type {(pen: Pen, ink: string, reach: number, dashes?: number[]) => void} */
  const box = (pen, ink, reach, dashes = []) => {
    pen.setLineDash(dashes);
    pen.lineWidth = 0.07;
    pen.strokeStyle = colour(ink);
    pen.strokeRect(0.04 - reach, 0.04 - reach, 0.92 + 2 * reach, 0.92 + 2 * reach);
    pen.setLineDash([]);
  };

  /** @type {(pen: Pen, token: string) => void} a token of the map format, or a partial deduction */
  const thing = (pen, token) => {
    const [kind, facing] = [token[0], "NESW".indexOf(token[1] ?? "?")];
    const ink = { G: "red", C: "green", P: "purple" }[kind];
    if (kind === "#") tile(pen, "wall");
    if ("TSW".includes(kind)) label(pen, kind, "orange", 0.7);
    if (ink) {
      if (kind === "G")
        shape(
          pen,
          [
            [-0.27, -0.27],
            [0.27, -0.27],
            [0.27, 0.27],
            [-0.27, 0.27],
          ],
          ink,
        );
      else disc(pen, 0.29, ink);
      if (facing >= 0)
        shape(
          pen,
          [
            [-0.19, -0.26],
            [0, -0.48],
            [0.19, -0.26],
          ],
          ink,
          facing,
        );
      label(pen, kind === "P" ? "?" : kind, "panel", 0.4);
    }
  };

  /** @type {(pen: Pen) => void} */
  const fog = (pen) => {
    tile(pen, "fog");
    shape(
      pen,
      [
        [-0.48, 0.48],
        [-0.48, 0.43],
        [0.43, -0.48],
        [0.48, -0.48],
        [0.48, -0.43],
        [-0.43, 0.48],
      ],
      "line",
    );
  };
  /** @type {(pen: Pen) => void} */
  const deduced = (pen) =>
    shape(
      pen,
      [
        [-0.48, -0.48],
        [-0.12, -0.48],
        [-0.48, -0.12],
      ],
      "purple",
    );
  /** @type {(pen: Pen) => void} */
  const gaze = (pen) => {
    tile(pen, "red", 0.13);
    label(pen, "×", "red", 0.45, 0.2);
  };
  /** @type {(pen: Pen, percent: number, numbered: boolean) => void} */
  const heat = (pen, percent, numbered) => {
    pen.globalAlpha = 0.25 + percent / 250;
    disc(pen, 0.48 * Math.sqrt(percent / 100), "red");
    pen.globalAlpha = 1;
    if (numbered) label(pen, `${percent}%`, "ink", 0.24, 0.84);
  };
  /** @type {(pen: Pen, facing: number) => void} */
  const hitman = (pen, facing) => {
    disc(pen, 0.4, "panel");
    shape(
      pen,
      [
        [0, -0.4],
        [0.32, 0.3],
        [0, 0.13],
        [-0.32, 0.3],
      ],
      "blue",
      facing,
    );
  };

  /** @type {(pen: Pen, cell: Cell, draw: () => void) => void} */
  const at = (pen, [x, y], draw) => {
    pen.translate(x, height - 1 - y);
    draw();
    pen.translate(-x, y + 1 - height);
  };

  /** @type {(canvas: HTMLElement, step: number, drawCell: (pen: Pen, cell: Cell, unit: number) => void) => Pen} */
  const drawMap = (canvas, step, drawCell) => {
    const unit = Math.min((canvas.parentElement?.clientWidth ?? 300) / width, (0.62 * innerHeight) / height, 90);
    const pen = surface(canvas, width, height, unit);
    pen.fillStyle = colour("line");
    pen.fillRect(0, 0, width, height);
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) at(pen, [x, y], () => drawCell(pen, [x, y], unit));
    const frame = frames[step];
    frame.sight.forEach((cell) => at(pen, cell, () => box(pen, "blue", -0.03)));
    pen.beginPath();
    frames
      .slice(step < missionFrom ? 0 : missionFrom, step + 1)
      .forEach(({ at: [x, y] }) => pen.lineTo(x + 0.5, height - y - 0.5));
    [pen.lineWidth, pen.strokeStyle, pen.globalAlpha] = [Math.max(0.07, 1 / unit), colour("blue"), 0.55];
    pen.stroke();
    pen.globalAlpha = 1;
    if (step < missionFrom) at(pen, frame.at, () => box(pen, "ink", 2, [0.14, 0.14]));
    at(pen, frame.at, () => hitman(pen, frame.facing));
    return pen;
  };

  /** @param {number} step */
  const drawChart = (step) => {
    const [wide, high] = [Math.floor(stage.clientWidth), 90];
    const pen = surface(chart, wide, high, 1);
    const most = frames.reduce((most, frame) => Math.max(most, frame.penalties), 1);
    /** @type {(i: number) => [number, number]} */
    const point = (i) => [
      4 + (i * (wide - 8)) / Math.max(1, frames.length - 1),
      high - 4 - (frames[i].penalties * (high - 10)) / most,
    ];
    pen.beginPath();
    frames.forEach((_, i) => (i === missionFrom ? pen.moveTo(...point(i)) : pen.lineTo(...point(i))));
    [pen.lineWidth, pen.strokeStyle, pen.fillStyle] = [2, colour("blue"), colour("ink")];
    pen.stroke();
    pen.fillStyle = colour("red");
    for (const [x, y] of review?.moments.map(([frame]) => point(frame)) ?? []) pen.fillRect(x - 3, y - 3, 6, 6);
    pen.fillStyle = colour("ink");
    const [x, y] = point(step);
    pen.fillRect(x - 0.5, 0, 1, high);
    pen.fillRect(x - 4, y - 4, 8, 8);
    [pen.font, pen.textAlign] = ["15px system-ui, sans-serif", x > wide / 2 ? "right" : "left"];
    pen.fillText(String(frames[step].penalties), x + (x > wide / 2 ? -9 : 9), Math.max(9, y - 10));
  };

  /** @param {number} step */
  const drawKnowledge = (step) => {
    /** @type {[string, number | null][]} each cell's token and, if that was deduced, its proof */
    const cells = [];
    /** @type {number[]} */
    const ownOdds = [];
    let elsewhere = 0;
    for (const frame of frames.slice(0, step + 1)) {
      frame.learnt?.forEach(([cell, token, proof]) => (cells[index(cell)] = [token, proof]));
      frame.odds?.forEach(([cell, percent]) => (ownOdds[index(cell)] = percent));
      elsewhere = frame.elsewhere ?? elsewhere;
    }
    const odds = (/** @type {Cell} */ cell) => ownOdds[index(cell)] ?? elsewhere;
    const pen = drawMap(known, step, (pen, cell, unit) => {
      const [token, proof] = cells[index(cell)] ?? ["?", null];
      if (token === "?" || token === "-") fog(pen);
      else tile(pen, "panel");
      if (token === "-") label(pen, "–", "purple", 0.6);
      thing(pen, token);
      if (token === "?" && odds(cell)) heat(pen, odds(cell), unit > 40);
      if (proof !== null) deduced(pen);
    });
    if (step === missionFrom - 1) review?.unfounded.forEach(([cell]) => at(pen, cell, () => box(pen, "red", -0.03)));
    if (!selected) return el("div.card.note", "Click a cell with a marked corner to see why he knows it.");

    const [token, proof] = cells[index(selected)] ?? ["?", null];
    const heading = el("h2", `(${selected})`);
    at(pen, selected, () => box(pen, "ink", 0.03));
    if (proof === null) {
      const unknown = `It is undetermined. The odds of a guard are about ${odds(selected)}%.`;
      return el("div.card", heading, el("p", token === "?" ? unknown : "He has seen it."));
    }
    const grounds = proofs[proof][1].map((premise) => premises[premise]);
    /** @type {Map<number, number>} how many numbers each cell already shows */
    const shown = new Map();
    grounds.forEach(([, cell, reach], number) => {
      if (!cell) return;
      const line = shown.get(index(cell)) ?? 0;
      shown.set(index(cell), line + 1);
      at(pen, cell, () => {
        if (!line) tile(pen, "orange", 0.35);
        box(pen, "orange", reach);
        label(pen, String(number + 1), "ink", 0.3, 0.2 + 0.3 * line);
      });
    });
    heading.append(` is ${proofs[proof][0]}, because`);
    const card = el("div.card", heading, el("ol", ...grounds.map(([text]) => el("li", text))));
    card.append(el("p.note", "This builds on what he knew before. Click those cells for their own reasons."));
    card.id = "proof";
    return card;
  };

  /** @param {number} step */
  const planCard = (step) => {
    const line = (/** @type {Frame} */ frame, /** @type {number} */ i) =>
      el(missionFrom + 1 + i === step ? "tr.chosen" : "tr", el("td", frame.text), el("td", String(frame.cost)));
    const head = el("tr", el("th", "action"), el("th", "cost"));
    return el(
      "div.card",
      el("h2", review ? "The actions" : "The plan"),
      el("div.scroll", el("table", head, ...frames.slice(missionFrom + 1).map(line))),
    );
  };

  /**
   * The unfounded claims. Once the map is handed in, a world that fits too and contradicts the selected one.
   * @type {(review: Review, step: number) => HTMLElement}
   */
  const auditCard = ({ unfounded, worlds }, step) => {
    const count = unfounded.length === 1 ? "1 unfounded claim" : `${unfounded.length} unfounded claims`;
    if (step !== missionFrom - 1) return el("div.card", stepLink(missionFrom - 1, `See the ${count}`));
    const [[x, y], claim] = unfounded.find(([cell]) => selected && index(cell) === index(selected)) ?? unfounded[0];
    const world = worlds.find((world) => world[y][x] !== claim) ?? worlds[0];
    const canvas = el("canvas");
    const pen = surface(canvas, width, height, Math.min((reasons.clientWidth - 30) / width, 300 / height, 44));
    for (const [y, row] of world.entries())
      for (const [x, token] of row.entries()) at(pen, [x, y], () => (tile(pen, "fog"), thing(pen, token)));
    for (const [cell, claim] of unfounded)
      if (world[cell[1]][cell[0]] !== claim) at(pen, cell, () => box(pen, "red", -0.03));
    const text = "This map gives the same observations, but differs from his answer in the cells with a red frame.";
    const card = el("div.card", el("h2", count), el("p", text), canvas);
    card.append(el("p.note", "Click a framed cell on the left for a map that differs there."));
    card.id = "audit";
    return card;
  };

  /** @type {(review: Review, step: number) => HTMLElement[]} */
  const reviewCards = (review, step) => {
    const { moments, unfounded, traceback } = review;
    const items = moments.map(([frame, text]) =>
      el(frame === step ? "li.flagged" : "li", stepLink(frame, `step ${frame}`), `: ${text}`),
    );
    return [
      ...(unfounded.length ? [auditCard(review, step)] : []),
      ...(moments.length ? [el("div.card", el("h2", "What it cost"), el("ul.scroll.moments", ...items))] : []),
      ...(traceback ? [el("div.card.failure", el("pre", traceback))] : []),
    ];
  };

  const show = startPlayer(frames.length, (step) => {
    const exploring = step < missionFrom;
    const past = frames.slice(exploring ? 0 : missionFrom, step + 1);
    const gone = new Set(past.flatMap((frame) => (frame.emptied ? [index(frame.emptied)] : [])));
    const watched = new Set(past.findLast((frame) => frame.watched)?.watched?.map(index));
    knownPane.hidden = !exploring;
    truthTitle.textContent = exploring ? "Phase 1: the true map" : "Phase 2: the mission";
    drawMap(truth, step, (pen, cell) => {
      tile(pen, "panel");
      if (watched.has(index(cell))) gaze(pen);
      if (!gone.has(index(cell))) thing(pen, rows[cell[1]][cell[0]]);
    });
    drawChart(step);

    /** @type {[string, (pen: Pen) => void][]} */
    const keys = [
      ["Hitman", (pen) => hitman(pen, 0)],
      ["guard", (pen) => thing(pen, "GE")],
      ["civilian", (pen) => thing(pen, "CE")],
      ["target, suit, wire", (pen) => thing(pen, "T")],
      ["in a guard's view", gaze],
      ["in his sight", (pen) => box(pen, "blue", -0.03)],
      ["in earshot", (pen) => box(pen, "ink", 0, [0.14, 0.14])],
      ["unknown", fog],
      ["deduced", deduced],
      ["nobody", (pen) => label(pen, "–", "purple", 0.8)],
      ["someone", (pen) => thing(pen, "P")],
      ["odds of a guard", (pen) => heat(pen, 50, false)],
    ];
    key.replaceChildren(legend(exploring ? keys : keys.slice(0, 6)));
    const [heading, ...lines] = frames[step].text.trim().split("\n");
    const news = el("div.card", el("h2", heading), ...lines.map((line) => el("p", line)));
    const outcome = el("div.card", ...results.map((line) => el("p", line)));
    const cards = exploring ? [drawKnowledge(step), news] : [planCard(step)];
    reasons.replaceChildren(...(review ? [outcome, ...reviewCards(review, step), ...cards] : [...cards, outcome]));
    const current = /** @type {HTMLElement | null} */ (reasons.querySelector(".chosen"));
    current?.closest(".scroll")?.scrollTo(0, current.offsetTop - 150);
  });

  known.onclick = ({ offsetX, offsetY }) => {
    const along = (/** @type {number} */ share, /** @type {number} */ cells) =>
      Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
    /** @type {Cell} */
    const cell = [along(offsetX / known.clientWidth, width), along(1 - offsetY / known.clientHeight, height)];
    selected = selected && index(selected) === index(cell) ? null : cell;
    show();
  };
}
