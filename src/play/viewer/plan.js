// A plan, step by step: the facts that hold and change, and what needs each step.
"use strict";

/**
 * @typedef {{fact: string, step: number | null, action: string | null}} CausalLink
 * @typedef {{action: string, cost: number, added: string[], deleted: string[], needed_by: CausalLink[]}} PlanStep
 * @typedef {{initial: string[], goals: string[], steps: PlanStep[], failure: {precondition: string} | null}} PlanTrace
 */

{
  const { el, stage, reasons, stepLink } = viewer;
  const { trace, remarks, failure } = /** @type {{trace: PlanTrace, remarks: string, failure: string | null}} */ (
    viewer.data
  );
  const { steps } = trace;
  const goals = new Set(trace.goals);
  /** Of one predicate's facts that stay as they are, so many are shown. */
  const mostUnchanged = 150;
  /** The list of steps shows so many before and after the current one. */
  const listedAround = 12;

  /**
   * The facts that hold after so many steps.
   * @param {number} count
   */
  function stateAfter(count) {
    const state = new Set(trace.initial);
    for (const { added, deleted } of steps.slice(0, count)) {
      for (const fact of deleted) state.delete(fact);
      for (const fact of added) state.add(fact);
    }
    return state;
  }

  /** @param {number} number */
  function factCards(number) {
    const { added = [], deleted = [] } = steps[number - 1] ?? {};
    const changes = new Map(added.map((fact) => [fact, "added"]));
    for (const fact of deleted) changes.set(fact, "deleted");
    const facts = [...stateAfter(number), ...deleted].sort();
    /** @param {string} fact */
    const chip = (fact) => el(`span.atom.${changes.get(fact) ?? ""}.${goals.has(fact) ? "goal" : ""}`, fact);

    /** @type {Map<string, string[]>} */
    const byPredicate = new Map();
    for (const fact of facts) {
      const predicate = fact.slice(1, -1).split(" ")[0];
      if (!byPredicate.has(predicate)) byPredicate.set(predicate, []);
      byPredicate.get(predicate)?.push(fact);
    }
    return [...byPredicate].map(([predicate, own]) => {
      const shown = own.filter((fact, place) => place < mostUnchanged || changes.has(fact));
      const more = shown.length < own.length ? [el("span.note", `and ${own.length - shown.length} more`)] : [];
      return el("div.card", el("h2", predicate), el("div.names", ...shown.map(chip), ...more));
    });
  }

  /** @param {number} number */
  function stepCard(number) {
    const { action, cost, needed_by: links } = steps[number - 1];
    const total = steps.slice(0, number).reduce((sum, step) => sum + step.cost, 0);
    /** @param {CausalLink} link */
    const need = ({ fact, step, action }) =>
      el("li", step ? stepLink(step, `step ${step}, ${action}`) : "the goal", " needs ", el("code", fact));
    const purpose = links.length ? el("ul", ...links.map(need)) : el("p", "Nothing later needs what it changes.");
    const costs = el("p.note", `It costs ${cost}, which makes ${total} so far.`);
    return el("div.card", el("h2", `Step ${number}: ${action}`), costs, purpose);
  }

  /** @param {number} number */
  function planCard(number) {
    const first = Math.max(0, Math.min(number - listedAround, steps.length - 2 * listedAround));
    const items = steps.slice(first, first + 2 * listedAround).map(({ action }, place) => {
      const own = first + place + 1;
      return el(own === number ? "li.chosen" : "li", stepLink(own, action));
    });
    const list = el("ol", ...items);
    list.setAttribute("start", String(first + 1));
    return el("div.card", el("h2", steps.length === 1 ? "The plan's step" : `The plan's ${steps.length} steps`), list);
  }

  const key = el(
    "div.legend",
    el("span", el("span.atom.added", "(a)"), "added by this step"),
    el("span", el("span.atom.deleted", "(a)"), "deleted"),
    el("span", el("span.atom.goal", "(a)"), "a goal"),
  );
  const summary = el("div.card.remarks", remarks.trimEnd());
  const goalCard = el(
    "div.card",
    el("h2", "The goal"),
    el("div.names.scroll", ...trace.goals.map((goal) => el("span.atom", goal))),
  );

  viewer.startPlayer(steps.length + 1, (number) => {
    const cards = factCards(number);
    stage.replaceChildren(...(cards.length ? [key, ...cards] : []));
    const fails = failure && number === steps.length;
    reasons.replaceChildren(
      number ? stepCard(number) : summary,
      ...(fails && number ? [el("div.card.failure", el("h2", "Here the plan fails"), el("p", `${failure}.`))] : []),
      ...(steps.length ? [planCard(number)] : []),
      ...(goals.size ? [goalCard] : []),
    );
  });
  stage.classList.add("square");
}
