// The games of one tab, and the questions about them that `web/answers.rs` answers.
//
// No game is ever thrown away. A new game, a file or a variation is added to the list, which outlasts a reload.
/* exported table */

/**
 * @typedef {object} Diagram
 * @property {string} rule
 * @property {number} size
 * @property {string[]} black the stones that were set up
 * @property {string[]} white
 * @property {string} first whose turn it is among those
 * @property {string[]} moves
 */
/**
 * @typedef {object} Details
 * @property {string} name
 * @property {string} side the person's colour, or "both"
 * @property {(number | null)[]} chances for each move, its player's chance of winning
 * @property {Position[]} positions
 * @property {Record<number, Thought>} thoughts the engine's, by the number of the move
 * @property {Verdict[]} verdicts
 * @property {number} parent the place of the game that was left for this one, or -1
 * @property {boolean} isVariation
 */
/** @typedef {Diagram & Details} Game */

const table = (() => {
  /** The oldest games are left out of the tab's storage, which is small. */
  const GAMES_STORED = 40;
  const STOPPED = "The program has stopped. Start it again, and reload this page.";

  /** @type {Game[]} */
  const games = JSON.parse(sessionStorage.getItem("games") ?? "[]");

  /**
   * Asks the program. It fails with a message for the person.
   * @param {string} path
   * @param {BodyInit} body
   */
  async function post(path, body) {
    const answer = await fetch(path, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: STOPPED }));
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /** @type {(game: Diagram, step?: number) => Diagram} the game up to `step` */
  const upTo = ({ rule, size, black, white, first, moves }, step) => ({
    rule,
    size,
    black,
    white,
    first,
    moves: moves.slice(0, step),
  });

  /** @type {(path: string, game: Diagram, extra?: object) => Promise<any>} */
  const ask = (path, game, extra = {}) => post(path, JSON.stringify({ ...upTo(game), ...extra }));

  /**
   * Has the program check a game, and adds it to the list.
   * @param {Diagram} diagram
   * @param {Partial<Details> & {name: string, side: string}} details
   * @returns {Promise<Game>}
   */
  async function add(diagram, details) {
    const { moves, positions } = await ask("/ask", diagram);
    const usual = { thoughts: {}, verdicts: [], parent: -1, isVariation: false };
    const chances = moves.map((/** @type {string} */ _, /** @type {number} */ ply) => details.chances?.[ply] ?? null);
    const game = { ...usual, ...upTo(diagram), ...details, moves, positions, chances };
    games.push(game);
    return game;
  }

  /**
   * Adds a person's move to the end of a game.
   * @param {Game} game
   * @param {string} move
   */
  async function extend(game, move) {
    const { moves, positions } = await ask("/ask", { ...game, moves: [...game.moves, move] });
    Object.assign(game, { moves, positions, chances: [...game.chances, null] });
  }

  /**
   * Adds the engine's move. Its search also tells the chance of the move before.
   * @param {Game} game
   * @param {number} strength
   */
  async function extendByEngine(game, strength) {
    const { moves, positions, thought } = await ask("/ask", game, { strength });
    if (game.moves.length) game.chances[game.moves.length - 1] ??= 1 - thought.chance;
    Object.assign(game, { moves, positions, chances: [...game.chances, thought.chance] });
    game.thoughts[moves.length] = thought;
  }

  /**
   * Fills in a game's chances and verdicts, and returns what decided it.
   * @param {Game} game
   * @returns {Promise<string>}
   */
  async function review(game) {
    const { review, summary } = await ask("/review", game);
    game.verdicts = review.moves;
    game.verdicts.forEach(({ colour, chance }, ply) => (game.chances[ply] = cards.forBlack(colour, chance)));
    return summary;
  }

  /** @param {Diagram & {side: string}} game */
  function address({ side, rule, size, black, white, first, moves }) {
    const stones = Object.entries({
      black: black.join(" "),
      white: white.join(" "),
      first: first === "white" ? first : "",
    });
    const setUp = Object.fromEntries(stones.filter(([, value]) => value));
    return `#${new URLSearchParams({ side, rule, size: String(size), ...setUp, moves: moves.join(" ") })}`;
  }

  /**
   * The game in the address. What that leaves out is as in `usual`.
   * @param {{rule: string, size: number, moves: string[]}} usual
   */
  function addressed(usual) {
    const named = new URLSearchParams(location.hash.slice(1));
    /** @param {string} name */
    const points = (name) =>
      named
        .get(name)
        ?.toLowerCase()
        .match(/[^\s,]+/g) ?? [];
    return {
      side: ["white", "both"].find((side) => side === named.get("side")) ?? "black",
      rule: named.get("rule") ?? usual.rule,
      size: Number(named.get("size") ?? usual.size),
      black: points("black"),
      white: points("white"),
      first: named.get("first") ?? "black",
      moves: named.has("moves") ? points("moves") : usual.moves,
    };
  }

  /**
   * Puts the game that is shown in the address, and the list in the tab's storage.
   * @param {Game} game
   */
  function remember(game) {
    history.replaceState(null, "", address(game));
    const dropped = Math.max(0, games.length - GAMES_STORED);
    const kept = games.slice(dropped).map((game) => ({ ...game, parent: game.parent - dropped }));
    sessionStorage.setItem("games", JSON.stringify(kept));
  }

  return { games, post, ask, upTo, add, extend, extendByEngine, review, address, addressed, remember };
})();
