// A theory's steps: what is known after each, beside the sentences and facts that it used.
"use strict";

{
  /** @typedef {Record<string, boolean>} Values */
  /** @typedef {{premises: string[], facts: Values, conclusions: Values}} Step */
  /** @typedef {{name: string, rows: string[], columns: string[], layers: string[], cells: (string | null)[][][]}} Family */
  /**
   * @typedef {object} Answer
   * @property {boolean | null} consistent
   * @property {boolean} complete
   * @property {Values} [forced]
   * @property {string[]} conflict
   * @property {string} [claim]
   * @property {string[]} [premises]
   * @property {Values} [counterexample]
   * @property {Step[]} [steps]
   */

  const { el, stage, reasons } = viewer;
  /** @type {{answer: Answer, propositions: string[], tables: Family[], sentences: [string, {text: string, mentions: string[]}][]}} */
  const { answer, propositions, tables, sentences: sentenceList } = viewer.data;
  const sentences = new Map(sentenceList);
  const steps = answer.steps ?? [];
  /** The most names that are listed beside the grids. Past that, only those of the step are. */
  const MOST_LISTED = 400;

  /** For each name, its value and the step that concludes it. */
  const concluded = new Map(
    Object.entries(answer.counterexample ?? {}).map(([name, value]) => [name, { value, step: 0 }]),
  );
  steps.forEach(({ conclusions }, index) => {
    for (const [name, value] of Object.entries(conclusions)) concluded.set(name, { value, step: index + 1 });
  });
  const tabled = new Set(tables.flatMap((family) => family.cells.flat(2)));
  const listed = propositions.filter((name) => !tabled.has(name));

  /** @param {string[]} labels */
  const mentionedBy = (labels) => new Set(labels.flatMap((label) => sentences.get(label)?.mentions ?? []));

  /** What one step shows of each name. */
  class View {
    /** @param {number} number */
    constructor(number) {
      const step = steps[number - 1];
      this.number = number;
      this.facts = new Set(Object.keys(step?.facts ?? {}));
      this.mentioned = mentionedBy(step?.premises ?? answer.conflict);
    }

    /** @param {string} name */
    value(name) {
      const known = concluded.get(name);
      return known && known.step <= this.number ? known.value : undefined;
    }

    /** @param {string} name */
    role(name) {
      if (this.number && concluded.get(name)?.step === this.number) return "new";
      return this.facts.has(name) ? "fact" : "";
    }

    /**
     * One proposition. A click on it goes to the step that concludes it.
     * @param {string} name
     * @param {string} text
     */
    mark(name, text) {
      const value = this.value(name);
      const mark = el(`span.mark.${value ?? "open"}.${this.role(name)}`, text);
      const step = concluded.get(name)?.step;
      mark.title = `${name}: ${value ?? "open"}${step ? `; see step ${step}` : ""}`;
      if (step) mark.onclick = () => show(step);
      return mark;
    }

    /**
     * The propositions of one cell: a tick or a cross, or else the candidates for its value.
     * @param {(string | null)[]} names
     * @param {string[]} layers
     */
    cell(names, layers) {
      const present = names.filter((name) => name !== null);
      const cell = el(present.some((name) => this.mentioned.has(name)) ? "td.mentioned" : "td");
      if (layers[0] === "") {
        const sign = (/** @type {string} */ name) => ({ true: "✓", false: "✗", undefined: "?" })[`${this.value(name)}`];
        cell.append(...present.map((name) => this.mark(name, sign(name))));
        return cell;
      }
      const holding = present.filter((name) => this.value(name) === true);
      const marks = names.map((name, layer) => (name === null ? el("span") : this.mark(name, layers[layer])));
      const others = present.filter((name) => name !== holding[0]);
      const used = others.filter((name) => this.role(name));
      const isSettled = holding.length === 1 && used.length <= 3 && others.every((name) => this.value(name) === false);
      const markOf = (/** @type {string} */ name) => marks[names.indexOf(name)];
      const candidates = el("div.candidates", ...(isSettled ? used.map(markOf) : marks));
      candidates.style.gridTemplateColumns = `repeat(${Math.ceil(Math.sqrt(layers.length))}, 1fr)`;
      cell.append(...(isSettled ? [markOf(holding[0])] : []), candidates);
      return cell;
    }

    /** @param {Family} family */
    grid(family) {
      const { name, rows, columns, layers, cells } = family;
      const [height, width] = blocks.get(family) ?? [rows.length, columns.length];
      const line = (/** @type {string} */ index, /** @type {number} */ row) => {
        const drawn = cells[row].map((names) => this.cell(names, layers));
        drawn.forEach((cell, column) => {
          cell.classList.toggle("top", row > 0 && row % height === 0);
          cell.classList.toggle("left", column > 0 && column % width === 0);
        });
        return el("tr", el("th", index), ...drawn);
      };
      const head = el("tr", el("th"), ...columns.map((index) => el("th", index)));
      const title = `${name}(row, column${layers[0] === "" ? "" : ", value"})`;
      const table = el(layers[0] === "" ? "table.family" : "table.family.deep", head, ...rows.map(line));
      return el("div", el("h2", title), table);
    }

    list() {
      const isRelevant = (/** @type {string} */ name) => this.mentioned.has(name) || this.role(name);
      const names = listed.length > MOST_LISTED ? listed.filter(isRelevant).slice(0, MOST_LISTED) : listed;
      const entry = (/** @type {string} */ name) => {
        const text = { true: name, false: `~${name}`, undefined: `${name}?` }[`${this.value(name)}`];
        return el(this.mentioned.has(name) ? "span.mentioned" : "span", this.mark(name, text));
      };
      return el("div.names", ...names.map(entry));
    }
  }

  /**
   * The size of a block of cells that some sentence is about, if such blocks tile the grid, as a Sudoku's boxes do.
   * @param {Family} family
   */
  function blockOf({ cells }) {
    const places = new Map(
      cells.flatMap((line, row) => line.flatMap((names, column) => names.map((name) => [name, { row, column }]))),
    );
    for (const { mentions } of sentences.values()) {
      const spots = mentions.flatMap((name) => places.get(name) ?? []);
      const height = 1 + Math.max(...spots.slice(0, 100).map((spot) => spot.row));
      const width = 1 + Math.max(...spots.slice(0, 100).map((spot) => spot.column));
      const isSolid = new Set(spots.map((spot) => `${spot.row} ${spot.column}`)).size === height * width;
      if (isSolid && height > 1 && width > 1 && cells.length % height === 0 && cells[0].length % width === 0)
        return [height, width];
    }
    return undefined;
  }
  const blocks = new Map(tables.map((family) => [family, family.layers[0] === "" ? undefined : blockOf(family)]));

  /** @param {string} label */
  const sentence = (label) => el("p", el("strong", label), el("br"), el("code", sentences.get(label)?.text ?? ""));

  /**
   * @param {string} heading
   * @param {Values} values
   * @param {View} view
   */
  function literalCard(heading, values, view) {
    const marks = Object.entries(values).map(([name, value]) => view.mark(name, value ? name : `~${name}`));
    return marks.length ? [el("div.card", el("h2", heading), el("div.names", ...marks))] : [];
  }

  /** @param {View} view */
  function stepCards(view) {
    const { premises, facts, conclusions } = steps[view.number - 1];
    const used = premises.length ? premises.map(sentence) : [el("p", "Only what always holds.")];
    return [
      ...literalCard(`Step ${view.number} concludes`, conclusions, view),
      el("div.card", el("h2", premises.length === 1 ? "by this sentence" : "by these sentences"), ...used),
      ...literalCard("from these earlier conclusions", facts, view),
    ];
  }

  function summary() {
    const { consistent, conflict, claim, premises, counterexample, forced } = answer;
    if (consistent === null) return [el("h2", "It is not known whether the sentences are consistent.")];
    if (!consistent) return [el("h2", "The sentences are inconsistent. These clash:"), ...conflict.map(sentence)];
    if (counterexample) return [el("h2", `${claim} does not follow.`), el("p", "It fails in this world.")];
    if (premises) return [el("h2", `${claim} follows from these sentences:`), ...premises.map(sentence)];
    const size = `They force ${Object.keys(forced ?? {}).length} of ${propositions.length} propositions, in ${steps.length} steps.`;
    return [el("h2", "The sentences are consistent."), el("p", size), el("p.note", "Click a name to go to its step.")];
  }

  /** @param {number} number */
  const sizeOf = (number) => steps[number - 1].premises.length;
  const hardest = steps
    .map((_, index) => index + 1)
    .filter((number) => sizeOf(number) > 1)
    .sort((one, other) => sizeOf(other) - sizeOf(one))
    .slice(0, 8);

  function hardestCard() {
    const link = (/** @type {number} */ number) =>
      el("li", viewer.stepLink(number, `step ${number}`), `: ${sizeOf(number)} sentences`);
    return hardest.length ? [el("div.card", el("h2", "The hardest steps"), el("ul", ...hardest.map(link)))] : [];
  }

  const key = el(
    "div.legend",
    el("span", el("span.mark.true.new", "a"), "concluded now"),
    el("span", el("span.mark.true.fact", "a"), "used"),
    el("span", el("span.mentioned", el("span.mark", "a")), "in a sentence of this step"),
  );

  /** @type {(step: number) => void} */
  const show = viewer.startPlayer(steps.length + 1, (number) => {
    const view = new View(number);
    stage.replaceChildren(el("div.families", ...tables.map((family) => view.grid(family))), view.list(), key);
    const unfinished = answer.complete ? [] : [el("p", "The time ran out, so this answer is incomplete.")];
    reasons.replaceChildren(
      ...(number ? stepCards(view) : [el("div.card", ...summary(), ...unfinished)]),
      ...hardestCard(),
    );
  });
  stage.classList.add("square");
}
