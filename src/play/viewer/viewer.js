// All that a game's script is given: its data, the two panes, aids for drawing, and the timeline.
/* exported viewer */
"use strict";

/**
 * @typedef {object} Table
 * @property {string} encoding
 * @property {number[]} levels
 * @property {[string, number[] | string][]} options each with its costs, or why it is ruled out
 * @property {string} verdict
 * @property {number | null} level
 * @property {number[]} deciding
 * @property {string[]} shown
 * @property {{predicate: string, label: string, x: number, y: number}[]} marks
 */

/** @typedef {{seat: number, text: string, note: string, tables: Table[]}} Decision */

/**
 * The data of `Record::page`.
 * @template Position
 * @typedef {object} Replay
 * @property {any} setup
 * @property {string[]} players
 * @property {number[]} ranks
 * @property {string[]} constraints
 * @property {{round: number, position: Position, decisions: Decision[]}[]} frames
 */

const viewer = (() => {
  /** @param {string} id */
  function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  const [title, data] = JSON.parse(byId("payload").textContent ?? "");
  const stage = byId("stage");
  const reasons = byId("reasons");
  const seatColours = ["blue", "orange", "purple", "green"];
  document.title = byId("title").textContent = title;

  /**
   * Makes an element. Strings become text, never markup.
   * @param {string} kind a tag, with any classes after dots
   * @param {(Node | string)[]} children
   */
  function el(kind, ...children) {
    const [tag, ...classes] = kind.split(".");
    const element = document.createElement(tag);
    element.classList.add(...classes.filter(Boolean));
    element.append(...children);
    return element;
  }

  /**
   * @param {number} step
   * @param {string} text
   */
  function stepLink(step, text) {
    const anchor = el("a", text);
    anchor.setAttribute("href", `#step=${step}`);
    return anchor;
  }

  /** @type {Map<string, string>} */
  const colours = new Map();

  /**
   * A colour of the style sheet, as the current theme has it.
   * @param {string} name
   */
  function colour(name) {
    if (!colours.has(name)) {
      const probe = document.body.appendChild(el("span"));
      probe.style.color = `var(--${name})`;
      colours.set(name, getComputedStyle(probe).color);
      probe.remove();
    }
    return colours.get(name) ?? "";
  }

  /**
   * Clears `canvas` for a drawing of `columns` by `rows` units of `unit` pixels, sharp on any screen.
   * @param {HTMLElement} element
   * @param {number} columns
   * @param {number} rows
   * @param {number} unit
   */
  function surface(element, columns, rows, unit) {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const scale = Math.max(1, Math.round(unit * devicePixelRatio));
    canvas.width = columns * scale;
    canvas.height = rows * scale;
    canvas.style.width = `${columns * unit}px`;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(scale, scale);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    return pen;
  }

  /**
   * A key to a drawing. Each entry draws its sample in a square of one unit.
   * @param {[string, (pen: CanvasRenderingContext2D) => void][]} entries
   */
  function legend(entries) {
    const keys = entries.map(([name, draw]) => {
      const sample = el("canvas");
      draw(surface(sample, 1, 1, 26));
      return el("span", sample, name);
    });
    return el("div.legend", ...keys);
  }

  /**
   * An encoding's options with their costs, and the weak constraints that decided.
   * @param {Table} table
   * @param {string[]} constraints
   */
  function costTable({ encoding, levels, options, verdict, level, deciding, shown }, constraints) {
    /** @type {(tag: string, text: string, column: number) => HTMLElement} */
    const cell = (tag, text, column) => el(levels[column] === level ? `${tag}.decisive` : tag, text);
    const rows = options.map(([atom, paid], rank) => {
      const cells =
        typeof paid === "string" ? [el("td", paid)] : paid.map((cost, column) => cell("td", String(cost), column));
      if (typeof paid === "string") cells[0].setAttribute("colspan", String(Math.max(1, levels.length)));
      return el(rank ? "tr" : "tr.chosen", el("td", atom), ...cells);
    });
    const head = el("tr", el("th", "level"), ...levels.map((level, column) => cell("th", `@${level}`, column)));
    const rules = deciding.map((number) => el("p", el("code", constraints[number])));
    const atoms = shown.length ? [el("p.scroll", "It shows ", el("code", shown.join(" ")))] : [];
    return [
      el("p.note", `${encoding}: ${verdict}`),
      ...rules,
      el("div.scroll", el("table.costs", head, ...rows)),
      ...atoms,
    ];
  }

  /**
   * Outlines the cells that encodings show atoms about, each predicate in a size of its own, and returns a key to them.
   * @param {CanvasRenderingContext2D} pen
   * @param {Table[]} tables
   * @param {(x: number, y: number) => [number, number]} place the top left corner of a cell in the drawing
   * @returns {[string, (pen: CanvasRenderingContext2D) => void][]}
   */
  function drawMarks(pen, tables, place) {
    const marks = tables.flatMap((table) => table.marks);
    const predicates = [...new Set(marks.map((mark) => mark.predicate))];
    /** @type {(pen: CanvasRenderingContext2D, kind: number) => void} */
    const outline = (pen, kind) => {
      const inset = 0.08 + 0.12 * (kind % 3);
      [pen.lineWidth, pen.strokeStyle] = [0.08, colour(["red", "ink", "purple"][kind % 3])];
      pen.setLineDash([]);
      pen.strokeRect(inset, inset, 1 - 2 * inset, 1 - 2 * inset);
    };
    for (const mark of marks) {
      pen.save();
      pen.translate(...place(mark.x, mark.y));
      outline(pen, predicates.indexOf(mark.predicate));
      if (mark.label.length <= 3) label(pen, mark.label, "ink");
      pen.restore();
    }
    return predicates.map((predicate, kind) => [predicate, (pen) => outline(pen, kind)]);
  }

  /**
   * Writes bold `text` around a point of a drawing.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} text
   * @param {string} ink
   * @param {number} size its height, in the drawing's units
   * @param {number} y
   * @param {number} x
   */
  function label(pen, text, ink, size = 0.46, y = 0.53, x = 0.5) {
    pen.save();
    // Browsers round fonts that are under a pixel high.
    pen.scale(0.01, 0.01);
    pen.font = `700 ${100 * size}px system-ui, sans-serif`;
    pen.fillStyle = colour(ink);
    pen.fillText(text, 100 * x, 100 * y);
    pen.restore();
  }

  /**
   * Fills a square of one unit, but for a thin margin.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} fill
   */
  function tile(pen, fill, alpha = 1) {
    pen.globalAlpha = alpha;
    pen.fillStyle = colour(fill);
    pen.fillRect(0.02, 0.02, 0.96, 0.96);
    pen.globalAlpha = 1;
  }

  /**
   * Fills a polygon whose points are given from the middle of a square of one unit.
   * @param {CanvasRenderingContext2D} pen
   * @param {number[][]} points
   * @param {string} fill
   */
  function shape(pen, points, fill, quarterTurns = 0) {
    pen.save();
    pen.translate(0.5, 0.5);
    pen.rotate((quarterTurns * Math.PI) / 2);
    pen.beginPath();
    points.forEach(([x, y]) => pen.lineTo(x, y));
    pen.fillStyle = colour(fill);
    pen.fill();
    pen.restore();
  }

  /**
   * Fills a circle in the middle of a square of one unit.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} radius
   * @param {string} fill
   */
  function disc(pen, radius, fill) {
    pen.beginPath();
    pen.arc(0.5, 0.5, radius, 0, 2 * Math.PI);
    pen.fillStyle = colour(fill);
    pen.fill();
  }

  /**
   * Runs the page. `draw` is called with each step to show, and again when the size or theme changes.
   * @param {number} steps
   * @param {(step: number) => void} draw
   * @returns {(step?: number) => void} shows a step, or the same one afresh
   */
  function startPlayer(steps, draw) {
    const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
    const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    let [step, timer, linking] = [0, 0, 0];

    const show = (wanted = step) => {
      step = Math.max(0, Math.min(steps - 1, wanted));
      timeline.value = String(step);
      byId("position").textContent = `step ${step} of ${steps - 1}`;
      byId("position").setAttribute("href", `#step=${step}`);
      draw(step);
      // Browsers limit how often the address may change.
      clearTimeout(linking);
      linking = setTimeout(() => steps > 1 && history.replaceState(null, "", `#step=${step}`), 200);
    };
    /** @param {boolean} playing */
    const setPlaying = (playing) => {
      clearInterval(timer);
      const advance = () => (step < steps - 1 ? show(step + 1) : setPlaying(false));
      timer = playing ? setInterval(advance, 1000 / Number(speed.value)) : 0;
      byId("play").textContent = playing ? "Pause" : "Play";
    };
    const toggle = () => {
      if (step === steps - 1) show(0);
      setPlaying(!timer);
    };
    /** @param {number} wanted */
    const jump = (wanted) => {
      setPlaying(false);
      show(wanted);
    };
    const followLink = () => jump(Number(/step=(\d+)/.exec(location.hash)?.[1] ?? 0));
    const repaint = () => {
      colours.clear();
      show();
    };

    byId("controls").hidden = steps < 2;
    timeline.max = String(steps - 1);
    timeline.oninput = () => jump(Number(timeline.value));
    speed.onchange = () => setPlaying(timer !== 0);
    byId("play").onclick = toggle;
    byId("back").onclick = () => jump(step - 1);
    byId("forward").onclick = () => jump(step + 1);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    byId("theme").onclick = () => {
      const style = document.documentElement.style;
      style.colorScheme = (style.colorScheme ? style.colorScheme === "dark" : dark.matches) ? "light" : "dark";
      repaint();
    };
    dark.onchange = window.onresize = repaint;
    window.onhashchange = followLink;
    document.onkeydown = (event) => {
      const stride = event.shiftKey ? 10 : 1;
      const wanted = { ArrowLeft: step - stride, ArrowRight: step + stride, Home: 0, End: steps }[event.key];
      const toggles = event.key === " " && !(event.target instanceof HTMLButtonElement);
      if (steps < 2 || event.altKey || event.ctrlKey || event.metaKey || event.target === speed) return;
      if (wanted !== undefined) jump(wanted);
      if (toggles) toggle();
      if (wanted !== undefined || toggles) event.preventDefault();
    };
    followLink();
    return show;
  }

  /**
   * Runs the page of `Record::page`, with each turn's decisions beside the drawing.
   * @template Position
   * @param {(position: Position, step: number) => void} draw
   */
  function replay(draw) {
    const { players, ranks, constraints, frames } = /** @type {Replay<Position>} */ (data);
    /** @param {Decision} decision */
    const decisionCard = ({ seat, text, note, tables }) => {
      const costs = tables.flatMap((table) => costTable(table, constraints));
      const card = el("div.card", el("h2", `${seat + 1}. ${players[seat]}: ${text}`), el("p", note), ...costs);
      card.style.borderLeft = `6px solid var(--${seatColours[seat % seatColours.length]})`;
      return card;
    };
    const resultCard = () => {
      const seats = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
      const places = seats.map((seat) => el("p", `Place ${ranks[seat]}: player ${seat + 1}, ${players[seat]}`));
      return el("div.card", ...(places.length ? places : ["Unfinished."]));
    };

    startPlayer(frames.length, (step) => {
      const { round, position, decisions } = frames[step];
      draw(position, step);
      if (step === frames.length - 1) reasons.replaceChildren(el("h2", "The result"), resultCard());
      else reasons.replaceChildren(el("h2", `Round ${round}`), ...decisions.map(decisionCard));
    });
  }

  return {
    data,
    stage,
    reasons,
    seatColours,
    el,
    stepLink,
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
    replay,
  };
})();
