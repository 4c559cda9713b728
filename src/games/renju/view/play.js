// The page on which a person plays: its controls, and the drawing of `actions.state`.
{
  const { data, stage, reasons, el, startPlayer } = viewer;
  const { named, forBlack, button, thoughtCard, verdictCard, verdictOverlay, showCourse } = cards;
  const { state, goTo } = actions;
  /** @type {Record<string, string>} */
  const RULES = { renju: "Renju", standard: "standard gomoku", freestyle: "freestyle gomoku" };
  const COLOURS = { black: "Black", white: "White" };
  /** @type {Record<string, string>} */
  const SIDES = { ...COLOURS, both: "both sides" };
  const STRENGTHS = { 1: "1, beginner", 2: "2", 3: "3", 4: "4", 5: "5, strongest" };
  const SIZES = Object.fromEntries(Array.from({ length: 16 }, (_, more) => [5 + more, `${5 + more}x${5 + more}`]));

  /** @type {(id: string, options: Record<string, string>, value?: string) => HTMLSelectElement} */
  const menu = (id, options, value) => {
    const select = Object.assign(document.createElement("select"), { id });
    select.append(...Object.entries(options).map(([name, text]) => new Option(text, name, false, name === value)));
    return select;
  };
  /** @type {(id: string, properties: object) => HTMLInputElement} */
  const input = (id, properties) => Object.assign(document.createElement("input"), { id }, properties);
  /** @type {(text: string | Node, control: HTMLElement) => HTMLElement} */
  const field = (text, control) => el("label", text, control);
  /** @type {(text: string, name: string, wanted: () => number) => HTMLElement} */
  const stepper = (text, name, wanted) =>
    Object.assign(
      button(text, () => goTo(wanted())),
      { ariaLabel: name },
    );

  const asked = table.addressed(data);
  const side = menu("side", SIDES, asked.side);
  const rule = menu("rule", RULES, asked.rule);
  const size = menu("size", SIZES, String(data.size));
  const strength = menu(
    "strength",
    STRENGTHS,
    new URLSearchParams(location.hash.slice(1)).get("strength") ?? sessionStorage.getItem("strength") ?? "3",
  );
  const shown = menu("shown", {});
  const stone = menu("stone", COLOURS);
  const first = menu("first", COLOURS);
  const typed = input("typed", { size: 4, placeholder: "h8" });
  const picker = input("picker", { type: "file", hidden: true });
  const number = input("number", { type: "number", min: 1, value: 1 });
  const numberName = el("span");
  const numberField = field(numberName, number);
  const back = button("", () => actions.show(table.games[state.game.parent]));
  const board = Object.assign(el("canvas.square"), { id: "board" });
  const status = Object.assign(el("div.card"), { id: "status", role: "status" });
  const [answer, course, remark] = [el("div"), el("div.card"), el("div")];
  const editor = el(
    "div.card.tools",
    el("h2", "Click to set up a stone, or to take one away"),
    field("Stone", stone),
    field("To move", first),
    button("Clear", () => actions.edit({ black: [], white: [] })),
    button("Done", () => actions.show(state.game)),
  );

  /** @param {Insight} insight */
  function insightCard({ heading, thought, sentences = [], overlay: { line = [] } }) {
    if (thought) return thoughtCard(heading, state.game.positions[state.step].mover, thought);
    const paragraphs = sentences.map((sentence) => el(sentence[0] === " " ? "p.note" : "p", sentence));
    const stepThrough = line.length ? button("Step through it", () => actions.stepThrough(line)) : "";
    return el("div.card", el("h2", heading), ...paragraphs, stepThrough);
  }

  /** What a review or the engine has said of the last move that is shown. */
  function moveCard() {
    const { game, step } = state;
    const [thought, verdict] = [game.thoughts[step], game.verdicts[step - 1]];
    if (verdict) return verdictCard(verdict);
    return thought ? thoughtCard(`The engine played ${thought.line[0]}`, game.positions[step - 1].mover, thought) : "";
  }

  function statusLines() {
    const { game, step, notice } = state;
    const { mover, ending } = game.positions[step];
    const isPast = step < game.moves.length;
    return [
      el("h2", state.asking ? "Thinking…" : (ending ?? `${named(mover)} to move.`)),
      el("p", `Rule: ${RULES[game.rule]}, on ${game.size}x${game.size}. You play ${SIDES[game.side]}.`),
      isPast ? el("p.note", `After move ${step} of ${game.moves.length}. Another move starts a variation.`) : "",
      el("p.flagged", notice),
    ];
  }

  function draw() {
    const { game, step, insight, collection } = state;
    if (!game) return status.replaceChildren(el("p.flagged", state.notice));
    const { moves, positions, verdicts } = game;
    goban.drawBoard(board, game, positions, step, insight?.overlay ?? verdictOverlay(verdicts[step - 1]));
    status.replaceChildren(...statusLines());
    answer.replaceChildren(insight ? insightCard(insight) : "");
    remark.replaceChildren(insight ? "" : moveCard());
    const chances = game.chances.map((chance, ply) =>
      chance === null ? null : forBlack(positions[ply].mover, chance),
    );
    course.hidden = !moves.length;
    showCourse(course, { moves, chances, verdicts }, step, goTo);

    const names = table.games.map(({ name, moves }, place) => `${place + 1}. ${name} (${moves.length} moves)`);
    shown.replaceChildren(...names.map((name) => new Option(name)));
    shown.selectedIndex = table.games.indexOf(game);
    back.textContent = game.isVariation ? "Back to the game" : "Previous game";
    back.hidden = game.parent < 0;
    editor.hidden = state.editing !== game;
    first.value = game.first;
    numberField.hidden = !collection;
    number.max = String(collection?.games);
    numberName.textContent = `Game of ${collection?.games} in ${collection?.file.name}`;
  }

  /** @param {string} point */
  const choose = (point) => (state.editing ? actions.toggleStone(point, stone.value) : actions.play(point));

  board.style.cursor = "pointer";
  board.onclick = (click) => {
    const point = goban.pointAt(board, state.game.size, click);
    if (point) choose(point);
  };
  typed.onkeydown = ({ key }) => {
    const move = typed.value.trim().toLowerCase();
    if (key !== "Enter" || !move) return;
    typed.value = "";
    if (/^[a-t]\d\d?$/.test(move)) choose(move);
    else if (move === "pass") actions.play(move);
    else actions.say(`${move} is no point; type a column and a row, such as h8.`);
  };
  picker.onchange = () => {
    if (picker.files?.[0]) actions.load(picker.files[0]);
    [picker.value, number.value] = ["", "1"];
  };
  number.onchange = () =>
    state.collection && number.reportValidity() && actions.load(state.collection.file, Number(number.value));
  shown.onchange = () => actions.show(table.games[shown.selectedIndex]);
  first.onchange = () => actions.edit({ first: first.value });
  strength.onchange = () => sessionStorage.setItem("strength", strength.value);
  addEventListener("hashchange", () => actions.openAddress());
  addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: state.step - 1, ArrowRight: state.step + 1, Home: 0, End: Infinity }[event.key];
    const isTyping =
      event.target instanceof HTMLSelectElement ||
      (event.target instanceof HTMLInputElement && event.target.value !== "");
    if (wanted === undefined || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goTo(wanted);
  });

  const steppers = [
    stepper("|←", "First position", () => 0),
    stepper("←", "Step back", () => state.step - 1),
    stepper("→", "Step forward", () => state.step + 1),
    stepper("→|", "Last position", () => Infinity),
  ];
  const key =
    "× is forbidden to Black. A green square is the move to play. A number in a square is its share of the search, in percent. Stones on blue squares are a forced win.";
  stage.append(board, el("div.tools", ...steppers, button("Undo", actions.undo), back), el("p.note", key));
  reasons.append(
    status,
    el(
      "div.card.tools",
      field("Next game: you play", side),
      field("Rule", rule),
      field("Size", size),
      button("New game", () => actions.newGame(rule.value, Number(size.value), side.value)),
    ),
    editor,
    el(
      "div.card.tools",
      button("Hint", actions.hint),
      button("Solve", actions.solve),
      button("Defences", actions.defend),
      button("Review", actions.review),
      button("Engine moves", actions.handOver),
      field("Strength", strength),
      field("Type a move", typed),
    ),
    answer,
    course,
    remark,
    el(
      "div.card.tools",
      button("Save", actions.save),
      button("Load", () => picker.click()),
      button("Set up a position", actions.setUp),
      picker,
      numberField,
      field("Games in this tab", shown),
    ),
  );
  state.strength = () => Number(strength.value);
  state.redraw = startPlayer(1, draw);
  actions.openAddress().then(async (worked) => {
    if (worked) return;
    const { notice } = state;
    history.replaceState(null, "", "#");
    await actions.openAddress();
    actions.say(notice);
  });
}
