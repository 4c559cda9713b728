// What a person can do at the board. Each action changes `state`, and `play.js` draws that.
/* exported actions */

/** @typedef {{heading: string, sentences?: string[], thought?: Thought, overlay: Overlay}} Insight an answer about one position */

const actions = (() => {
  const { games, post, ask, upTo } = table;
  /** @type {Record<string, string>} */
  const FOULS = { 6: "an overline", 44: "a double four", 33: "a double three" };

  const state = {
    /** @type {Game} */
    game: games[0],
    /** So many of its moves are on the board. */
    step: 0,
    /** @type {Insight | null} */
    insight: null,
    notice: "",
    /** The games whose moves are being changed. They take no other move meanwhile. */
    changing: new Set(),
    /** The questions that wait for an answer. */
    asking: 0,
    /** @type {Game | null} the one whose stones are being set up */
    editing: null,
    /** @type {{file: File, games: number} | null} the last file, if it has several games */
    collection: null,
    strength: () => 3,
    redraw: () => {},
  };

  const position = () => state.game.positions[state.step];
  const isAtEnd = () => state.step === state.game.moves.length;
  /** @type {(game: Game, step: number) => boolean} */
  const isOurs = (game, step) => game.side === "both" || game.side === game.positions[step].mover;

  /** @param {string} notice */
  function say(notice) {
    state.notice = notice;
    state.redraw();
  }

  /**
   * Does some work that asks the program, and shows why if that fails. Returns whether it worked.
   * @param {() => Promise<unknown>} work
   */
  async function attempt(work, failure = "") {
    state.asking++;
    state.redraw();
    try {
      await work();
      return true;
    } catch (error) {
      state.notice = failure + /** @type {Error} */ (error).message;
      return false;
    } finally {
      state.asking--;
      if (state.game) table.remember(state.game);
      state.redraw();
    }
  }

  /**
   * Adds a move to `game`. It shows only if the person is still looking at that game's end.
   * @param {Game} game
   * @param {() => Promise<void>} extend
   */
  async function change(game, extend) {
    const length = game.moves.length;
    state.changing.add(game);
    const worked = await attempt(async () => {
      await extend().finally(() => state.changing.delete(game));
      if (state.game === game && state.step === length) [state.step, state.insight] = [game.moves.length, null];
    });
    if (worked) letEngineMove();
  }

  /** The engine moves only at the end of a game, so that looking back changes nothing. */
  function letEngineMove(evenForUs = false) {
    const { game, step } = state;
    const isItsTurn = evenForUs || !isOurs(game, step);
    if (isItsTurn && isAtEnd() && !position().ending && !state.changing.has(game)) {
      change(game, () => table.extendByEngine(game, state.strength()));
    }
  }

  /** @param {number} step */
  function goTo(step) {
    Object.assign(state, { step: Math.max(0, Math.min(state.game.moves.length, step)), insight: null, notice: "" });
    state.redraw();
    letEngineMove();
  }

  /** @param {Game} game */
  function show(game, step = game.moves.length) {
    Object.assign(state, { game, editing: null });
    table.remember(game);
    goTo(step);
  }

  /** @type {typeof table.add} adds a game that can lead back to the one that is shown */
  const add = (diagram, details) => table.add(diagram, { parent: games.indexOf(state.game), ...details });

  /** @type {(rule: string, size: number, side: string) => void} */
  function newGame(rule, size, side) {
    const empty = { rule, size, black: [], white: [], first: "black", moves: [] };
    attempt(async () => show(await add(empty, { name: "A game", side })));
  }

  /**
   * Goes on from the position that is shown by other `moves`, and keeps the game as it is.
   * @param {string[]} moves
   * @param {string} side
   */
  function addVariation(moves, side) {
    const { game, step } = state;
    const details = {
      name: `A variation from move ${step + 1}`,
      chances: game.chances.slice(0, step),
      isVariation: true,
    };
    return add({ ...game, moves: [...game.moves.slice(0, step), ...moves] }, { ...details, side });
  }

  /** @param {string} move */
  function play(move) {
    const { game, step } = state;
    const { mover, forbidden, ending } = position();
    const foul = mover === "black" && forbidden.find(([point]) => point === move);
    if (ending || (isAtEnd() && state.changing.has(game))) return;
    if (isAtEnd() && !isOurs(game, step)) return letEngineMove();
    if (foul) return say(`${move} is forbidden to Black: ${FOULS[foul[1]]}.`);
    Object.assign(state, { notice: "", editing: null });
    if (isAtEnd()) change(game, () => table.extend(game, move));
    else if (move === game.moves[step]) goTo(step + (isOurs(game, step) && !isOurs(game, step + 1) ? 2 : 1));
    else attempt(async () => show(await addVariation([move], game.side === "both" ? "both" : mover)));
  }

  /** Goes back to the person's last turn. The moves stay in the list. */
  function undo() {
    const { game, step } = state;
    if (step > 0) goTo(step - (isOurs(game, step - 1) ? 1 : 2));
  }

  /** The engine plays the side to move, and the person takes the other. */
  function handOver() {
    const { game } = state;
    if (position().ending || state.changing.has(game)) return;
    const side = game.side === "both" ? "both" : goban.other(position().mover);
    attempt(async () => {
      if (!isAtEnd()) show(await addVariation([], side));
      state.game.side = side;
      state.editing = null;
      letEngineMove(true);
    });
  }

  /**
   * Asks about the position that is shown. The answer is dropped if another is shown by then.
   * @param {string} path
   * @param {(answer: any) => Insight} read
   */
  function enquire(path, read) {
    const asked = upTo(state.game, state.step);
    attempt(async () => {
      const answer = await ask(path, asked);
      if (JSON.stringify(asked) === JSON.stringify(upTo(state.game, state.step))) state.insight = read(answer);
    });
  }

  function hint() {
    if (position().ending) return;
    enquire("/hint", ({ thought }) => ({
      heading: `Hint: ${thought.line[0]}`,
      thought,
      overlay: { shares: cards.shares(thought), best: [thought.line[0]] },
    }));
  }

  const solve = () =>
    enquire("/solve", ({ sentences, line }) => ({ heading: "The solver", sentences, overlay: { line } }));
  const defend = () =>
    enquire("/defend", ({ sentences, marked }) => ({ heading: "Defences", sentences, overlay: { best: marked } }));

  /** @param {string[]} line */
  function stepThrough(line) {
    const { step } = state;
    attempt(async () => show(await addVariation(line, "both"), step + 1));
  }

  function review() {
    const { game } = state;
    attempt(async () => {
      const summary = await table.review(game);
      const losing = game.verdicts.findLast((verdict) => verdict.lets_in);
      if (state.game !== game) return;
      goTo(losing?.number ?? state.step);
      state.notice = summary;
    });
  }

  function save() {
    attempt(async () => {
      const { name, text } = await ask("/save", state.game, { chances: state.game.chances });
      const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
      Object.assign(viewer.el("a"), { href, download: name }).click();
    }, "Could not save: ");
  }

  /**
   * @param {File} file
   * @param {number} number which of its games
   */
  function load(file, number = 1) {
    attempt(async () => {
      const query = new URLSearchParams({ name: file.name, rule: state.game.rule, game: String(number) });
      const { opened, fault } = await post(`/load?${query}`, file);
      const name = opened.games > 1 ? `${file.name}, game ${number}` : file.name;
      const game = await add(opened.diagram, { name, side: state.game.side, chances: opened.chances });
      // The engine must not add to a game that was only opened.
      if (game.side !== "both") game.side = game.positions[game.moves.length].mover;
      state.collection = opened.games > 1 ? { file, games: opened.games } : null;
      show(game);
      if (fault) state.notice = `${name} is opened only up to move ${game.moves.length}: ${fault}`;
    }, `Could not load ${file.name}: `);
  }

  /** Shows the game in the address. Returns whether that is a legal one. */
  function openAddress() {
    const { side, ...diagram } = table.addressed(viewer.data);
    const known = games.findLast((game) => table.address(game) === table.address({ side, ...diagram }));
    const open = async () => show(known ?? (await add(diagram, { name: "A game", side })));
    return attempt(open, "Could not open the game in the address: ");
  }

  /** Starts a new game from the stones on the board, in which clicks add and remove stones. */
  function setUp() {
    const { game, step } = state;
    const played = game.moves.slice(0, step);
    /** @param {string} side */
    const stones = (side) => played.filter((move, ply) => move !== "pass" && game.positions[ply].mover === side);
    const [black, white] = [game.black.concat(stones("black")), game.white.concat(stones("white"))];
    attempt(async () => {
      show(
        await add({ ...game, black, white, first: position().mover, moves: [] }, { name: "A position", side: "both" }),
      );
      state.editing = state.game;
    });
  }

  /** @param {Partial<Diagram>} changes to the position that is being set up */
  function edit(changes) {
    const game = state.game;
    const [before, wanted] = [upTo(game), JSON.stringify(upTo({ ...game, ...changes }))];
    Object.assign(game, changes);
    Object.assign(state, { insight: null, notice: "" });
    attempt(async () => {
      const { positions } = await ask("/ask", game).catch((error) => {
        Object.assign(game, before);
        throw error;
      });
      if (JSON.stringify(upTo(game)) === wanted) game.positions = positions;
    });
  }

  /**
   * Sets up a stone, or takes away the one that is there.
   * @param {string} point
   * @param {string} side
   */
  function toggleStone(point, side) {
    const isEmpty = ![...state.game.black, ...state.game.white].includes(point);
    /** @param {"black" | "white"} own */
    const stones = (own) =>
      state.game[own].filter((stone) => stone !== point).concat(isEmpty && own === side ? [point] : []);
    edit({ black: stones("black"), white: stones("white") });
  }

  return {
    ...{ state, say, goTo, show, newGame, play, undo, handOver, hint, solve, defend, stepThrough, review },
    ...{ save, load, openAddress, setUp, edit, toggleStone },
  };
})();
