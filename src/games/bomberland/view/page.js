// Bomberland's drawing and reasons. `page.rs` describes the data; entities and units are as the protocol has them.
{
  const {
    data,
    stage,
    reasons,
    el,
    colour,
    surface,
    label,
    tile,
    shape,
    disc,
    legend,
    costTable,
    drawMarks,
    startPlayer,
  } = viewer;

  /** @typedef {[number, number]} Cell */
  /** @typedef {CanvasRenderingContext2D} Pen */
  /** @typedef {{type: string, hp?: number, expires?: number, agent_id?: string, blast_diameter?: number}} Entity */
  /**
   * @typedef {object} Unit
   * @property {Cell} coordinates
   * @property {string} unit_id
   * @property {string} agent_id
   * @property {number} hp
   * @property {number} blast_diameter
   * @property {number} invulnerable
   * @property {number} stunned
   */
  /**
   * @type {{width: number, height: number, players: string[], result: string, constraints: string[],
   *   frames: {tick: number, cells: [Cell, Entity | null][], units: Unit[], orders: string[]}[],
   *   reasons: Record<number, [string, Table][]>}}
   */
  const { width, height, players, result, constraints, frames, reasons: asked } = data;
  const [board, key] = [el("canvas.square"), el("div")];
  stage.append(board, key);
  const lastTick = frames[frames.length - 1].tick;
  const ink = (/** @type {string | undefined} */ team) => (team === "a" ? "blue" : "purple");
  const square = (/** @type {number} */ half) => [
    [-half, -half],
    [half, -half],
    [half, half],
    [-half, half],
  ];
  const star = Array.from({ length: 16 }, (_, i) =>
    [Math.cos, Math.sin].map((axis) => (i % 2 ? 0.22 : 0.46) * axis((i * Math.PI) / 8)),
  );

  /** @type {(pen: Pen, team: string | undefined, half: number, fill: string) => void} team a is round, and team b square */
  const token = (pen, team, half, fill) =>
    team === "a" ? disc(pen, 1.1 * half, fill) : shape(pen, square(half), fill);

  /** @type {(pen: Pen, entity: Entity, tick: number) => void} */
  const thing = (pen, { type, hp, expires, agent_id }, tick) => {
    if (type === "m") tile(pen, "wall");
    else if (type === "o") {
      tile(pen, "wall", 0.14 + 0.1 * (hp ?? 0));
      label(pen, "•".repeat(Math.min(hp ?? 0, 3)), "wall", 0.5);
    } else if (type === "w") {
      tile(pen, "orange", 0.2);
      label(pen, "≡", "orange", 0.7);
    } else if (type === "b") {
      token(pen, agent_id, 0.33, ink(agent_id));
      disc(pen, 0.27, "ink");
      label(pen, String((expires ?? tick) - tick), "panel", 0.32);
    } else if (type === "x" && expires === undefined) {
      tile(pen, "red", 0.25);
      shape(
        pen,
        [
          [-0.22, 0.26],
          [-0.16, -0.08],
          [-0.06, 0.04],
          [0.04, -0.3],
          [0.22, 0.26],
        ],
        "red",
      );
    } else if (type === "x") shape(pen, star, "orange");
    else {
      shape(
        pen,
        [
          [0, -0.44],
          [0.44, 0],
          [0, 0.44],
          [-0.44, 0],
        ],
        "green",
      );
      label(pen, { bp: "+", fp: "F" }[type] ?? "A", "panel");
    }
  };

  /** @type {(pen: Pen, unit: Unit, tick: number) => void} */
  const figure = (pen, { unit_id, agent_id, hp, invulnerable, stunned }, tick) => {
    if (hp > 0 && invulnerable > tick) token(pen, agent_id, 0.46, "ink");
    token(pen, agent_id, 0.39, hp > 0 ? ink(agent_id) : "faint");
    label(pen, unit_id + (hp > 0 ? hp : "†"), "panel", 0.44);
    if (hp > 0 && stunned > 0 && stunned >= tick) {
      shape(
        pen,
        [
          [0.12, -0.5],
          [0.5, -0.5],
          [0.5, -0.12],
          [0.12, -0.12],
        ],
        "green",
      );
      label(pen, "F", "panel", 0.32, 0.21, 0.81);
    }
  };

  /** @param {Pen} pen */
  const zone = (pen) => {
    tile(pen, "orange", 0.12);
    label(pen, "×", "orange", 0.5);
  };

  /** @type {(cells: (Entity | null)[], units: Unit[], tick: number) => Pen} */
  const drawBoard = (cells, units, tick) => {
    const pen = surface(board, width, height, Math.min(stage.clientWidth / width, (0.74 * innerHeight) / height));
    /** @type {(x: number, y: number, draw: () => void) => void} */
    const at = (x, y, draw) => {
      pen.translate(x, height - 1 - y);
      draw();
      pen.translate(-x, y + 1 - height);
    };
    pen.fillStyle = colour("line");
    pen.fillRect(0, 0, width, height);
    for (let i = 0; i < width * height; i++) at(i % width, Math.floor(i / width), () => tile(pen, "panel"));
    cells.forEach((entity, i) => {
      const [x, y] = [i % width, Math.floor(i / width)];
      if (entity) at(x, y, () => thing(pen, entity, tick));
      for (const [dx, dy] of entity?.type === "b"
        ? [
            [0, 1],
            [1, 0],
            [0, -1],
            [-1, 0],
          ]
        : []) {
        for (let steps = 1; 2 * steps < (entity?.blast_diameter ?? 0); steps++) {
          const [u, v] = [x + steps * dx, y + steps * dy];
          if (u < 0 || v < 0 || u >= width || v >= height || (cells[v * width + u]?.type ?? "x") !== "x") break;
          if (!cells[v * width + u]) at(u, v, () => zone(pen));
        }
      }
    });
    units.forEach((unit) => at(...unit.coordinates, () => figure(pen, unit, tick)));
    return pen;
  };

  /** @type {(team: string, units: Unit[]) => HTMLElement} */
  const teamCard = (team, units) => {
    const own = units.filter((unit) => unit.agent_id === team);
    const lines = own.map(
      ({ unit_id, hp, blast_diameter }) => `${unit_id}: ${hp > 0 ? `${hp} hp, blast ${blast_diameter}` : "dead"}`,
    );
    return el("div", el("h2", `Team ${team}: ${players[team === "a" ? 0 : 1]}`), el("p.note", lines.join(" · ")));
  };

  startPlayer(lastTick + 1, (tick) => {
    /** @type {[(Entity | null)[], Map<string, Unit>]} */
    const [cells, latest] = [[], new Map()];
    for (const frame of frames.filter((frame, i) => i === 0 || frame.tick <= tick)) {
      frame.cells.forEach(([[x, y], entity]) => (cells[y * width + x] = entity));
      frame.units.forEach((unit) => latest.set(unit.unit_id, unit));
    }
    const units = [...latest.values()];
    const tables = (asked[tick] ?? []).map(([, table]) => table);
    const markKeys = drawMarks(drawBoard(cells, units, tick), tables, (x, y) => [x, height - 1 - y]);

    const sample = { ...units[0], unit_id: "c", hp: 3, invulnerable: 0, stunned: 0 };
    /** @type {(name: string, entity: Entity) => [string, (pen: Pen) => void]} */
    const entry = (name, entity) => [name, (pen) => thing(pen, entity, 0)];
    key.replaceChildren(
      legend([
        ["team a, with its hit points", (pen) => figure(pen, sample, 1)],
        ["team b", (pen) => figure(pen, { ...sample, unit_id: "d", agent_id: "b" }, 1)],
        ["invulnerable", (pen) => figure(pen, { ...sample, invulnerable: 2 }, 1)],
        ["frozen", (pen) => figure(pen, { ...sample, stunned: 2 }, 1)],
        entry("bomb, with its fuse", { type: "b", agent_id: "a", expires: 30 }),
        ["in its reach", zone],
        entry("blast", { type: "x", expires: 1 }),
        entry("fire", { type: "x" }),
        entry("metal", { type: "m" }),
        entry("ore", { type: "o", hp: 3 }),
        entry("wood", { type: "w" }),
        entry("wider blast", { type: "bp" }),
        entry("freeze", { type: "fp" }),
        ...markKeys,
      ]),
    );
    const orders = frames.find((frame) => frame.tick === tick + 1)?.orders.join(", ") || "none";
    const summary = el(
      "div.card",
      teamCard("a", units),
      teamCard("b", units),
      el("p", tick < lastTick ? `Next: ${orders}` : result),
    );
    const cards = (asked[tick] ?? []).map(([team, table]) => {
      /** @type {Table["options"]} the unit is in the heading, which leaves room for the costs */
      const options = table.options
        .slice(0, 4)
        .map(([atom, costs]) => [atom.replace(/^does\(\w,(.*)\)$/, "$1"), costs]);
      const card = el(
        "div.card",
        el("h2", `Unit ${table.options[0]?.[0][5] ?? ""}`),
        ...costTable({ ...table, options }, constraints),
      );
      card.style.borderLeft = `6px solid var(--${ink(team)})`;
      return card;
    });
    reasons.replaceChildren(summary, ...cards);
  });
}
