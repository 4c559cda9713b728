// A person plays. The game is kept here and in the address, and `web.rs` answers questions about it.
{
  const { data, stage, reasons, el, startPlayer } = viewer;
  const { drawStones, thoughtCard } = goban;

  /** @typedef {{rule: string, size: number, moves: string[]}} Game */
  /** @typedef {{moves: string[], forbidden: [string, string][], ending: string | null, thought: Thought | null, policy: [string, number][], file: string}} Answer */
  const FOULS = { 6: "an overline", 44: "a double four", 33: "a double three" };
  const saved = new URLSearchParams(location.hash.slice(1));
  /** @type {Game} */
  let game = data;
  /** @type {Answer} */
  let shown = { moves: [], forbidden: [], ending: null, thought: null, policy: [], file: "" };
  /** Counts the questions, so that the answer to one that is out of date is dropped. */
  let asked = 0;
  let [isBusy, notice] = [false, ""];

  /** @type {(id: string, value: string, options: string[][]) => HTMLSelectElement} */
  const menu = (id, value, options) => {
    const select = /** @type {HTMLSelectElement} */ (
      el("select", ...options.map(([value, text]) => new Option(text ?? value, value)))
    );
    [select.id, select.value] = [id, saved.get(id) ?? value];
    if (!select.value) select.value = value;
    return select;
  };
  /** @type {(text: string, act: () => void) => HTMLElement} */
  const button = (text, act) => Object.assign(el("button", text), { onclick: act });
  const side = menu("side", "black", [
    ["black", "Black"],
    ["white", "White"],
    ["both", "both sides"],
  ]);
  const rule = menu("rule", game.rule, [
    ["renju", "Renju"],
    ["standard", "standard gomoku"],
    ["freestyle", "freestyle gomoku"],
  ]);
  const strength = menu("strength", "3", [["1", "1, beginner"], ["2"], ["3"], ["4"], ["5", "5, strongest"]]);
  const typed = Object.assign(document.createElement("input"), { id: "typed", size: 4, placeholder: "h8" });
  const picker = Object.assign(document.createElement("input"), { id: "picker", type: "file", hidden: true });
  const [board, status, thinking] = [el("canvas.square"), el("div.card"), el("div")];
  [board.id, board.style.cursor, status.id, status.role] = ["board", "pointer", "status", "status"];

  const mover = (plies = game.moves.length) => (plies % 2 ? "White" : "Black");
  const isOurs = (plies = game.moves.length) => side.value === "both" || side.value === mover(plies).toLowerCase();

  const redraw = startPlayer(1, () => {
    const isHint = shown.policy.length > 0;
    const best = isHint ? shown.thought?.line[0] : undefined;
    drawStones(board, { size: game.size, moves: shown.moves, forbidden: shown.forbidden, heat: shown.policy, best });
    const turn = isBusy ? "Thinking…" : `${mover()} to move.`;
    status.replaceChildren(
      el("h2", shown.ending ?? turn),
      el("p", `Rule: ${rule.selectedOptions[0].text}, on ${game.size}x${game.size}.`),
      el("p", notice),
    );
    const [heading, whose] = isHint
      ? [`Hint: ${best}`, mover()]
      : [`The engine played ${shown.moves.at(-1)}`, mover(shown.moves.length - 1)];
    thinking.replaceChildren(shown.thought ? thoughtCard(heading, whose, shown.thought) : "");
  });

  /** @type {(path: string, body: BodyInit) => Promise<any>} the answer, or null if it failed or is out of date */
  const post = async (path, body) => {
    const question = ++asked;
    [isBusy, notice] = [true, ""];
    redraw();
    const answer = await fetch(path, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: "The program has stopped. Start it again, and reload this page." }));
    if (question !== asked) return null;
    [isBusy, notice] = [false, answer.error ?? ""];
    redraw();
    return answer.error ? null : answer;
  };

  /** @type {(next: Game, wish?: object) => Promise<boolean>} goes to a position, and lets the engine move if it is to */
  const goTo = async (next, wish = {}) => {
    const answer = await post("/ask", JSON.stringify({ ...next, ...wish }));
    if (answer) [game, shown] = [{ ...next, moves: answer.moves }, answer];
    rule.value = game.rule;
    redraw();
    if (!answer) return false;
    const address = {
      side: side.value,
      strength: strength.value,
      rule: game.rule,
      size: String(game.size),
      moves: game.moves.join(" "),
    };
    history.replaceState(null, "", `#${new URLSearchParams(address)}`);
    if (!shown.ending && !isOurs()) await goTo(game, { strength: Number(strength.value) });
    return true;
  };

  /** @param {string} point */
  const move = (point) => {
    const foul = mover() === "Black" && shown.forbidden.find(([forbidden]) => forbidden === point);
    if (isBusy || shown.ending) return;
    if (foul) notice = `${point} is forbidden to Black: ${FOULS[/** @type {6 | 44 | 33} */ (Number(foul[1]))]}.`;
    if (foul) redraw();
    else goTo({ ...game, moves: [...game.moves, point] });
  };
  const undo = () => {
    const plies = game.moves.length - (isOurs(game.moves.length - 1) ? 1 : 2);
    if (plies >= 0) goTo({ ...game, moves: game.moves.slice(0, plies) });
  };
  const save = () => {
    const href = URL.createObjectURL(new Blob([shown.file], { type: "text/plain" }));
    Object.assign(el("a"), { href, download: "game.txt" }).click();
  };

  board.onclick = ({ offsetX, offsetY }) => {
    const unit = board.clientWidth / (game.size + 1);
    const [column, row] = [Math.floor(offsetX / unit) - 1, game.size - Math.floor(offsetY / unit)];
    if (column >= 0 && row > 0) move(String.fromCharCode(97 + column) + row);
  };
  typed.onchange = () => {
    const point = typed.value.trim().toLowerCase();
    typed.value = "";
    if (/^[a-t]\d\d?$/.test(point)) move(point);
    else if (point) redraw(void (notice = `${point} is no point; type a column and a row, such as h8.`));
  };
  picker.onchange = async () => {
    const loaded = picker.files?.[0] && (await post(`/load/${game.rule}`, picker.files[0]));
    picker.value = "";
    if (loaded && side.value !== "both") side.value = mover(loaded.moves.length).toLowerCase();
    if (loaded) goTo(loaded);
  };
  side.onchange = () => goTo(game);
  rule.onchange = () => goTo({ ...game, rule: rule.value });

  const field = (/** @type {string} */ text, /** @type {HTMLElement} */ control) => el("label", text, control);
  stage.append(
    board,
    el("p.note", "× is forbidden to Black. A hint's squares give the network's chance for each move, in percent."),
  );
  reasons.append(
    status,
    el(
      "div.card.tools",
      button("New game", () => goTo({ ...game, moves: [] })),
      button("Undo", undo),
      button("Hint", () => isBusy || goTo(game, { hint: true })),
      button("Save", save),
      button("Load", () => picker.click()),
      picker,
    ),
    el(
      "div.card.tools",
      field("You play", side),
      field("Rule", rule),
      field("Strength", strength),
      field("Type a move", typed),
    ),
    thinking,
  );
  const resumed = {
    rule: rule.value,
    size: Number(saved.get("size") ?? game.size),
    moves: saved.get("moves")?.match(/\S+/g) ?? game.moves,
  };
  goTo(resumed).then((worked) => worked || goTo(data));
}
