// A tournament's ratings and cross-table. The data is `Standings`, with its findings in words.
{
  const { data, stage, reasons, el, colour, surface, startPlayer } = viewer;

  /**
   * @typedef {object} Row
   * @property {string} player
   * @property {number} elo
   * @property {number} elo_low
   * @property {number} elo_high
   * @property {number} ms_a_move
   * @property {number} forfeits
   * @property {number[][]} against
   */
  /** @type {{standings: {game: string, games: number, rows: Row[]}, findings: string[]}} */
  const { standings, findings } = data;
  const { game, games, rows } = standings;
  const order = [...rows.keys()].sort((a, b) => rows[b].elo - rows[a].elo);
  const low = Math.min(...rows.map((row) => row.elo_low));
  const span = Math.max(...rows.map((row) => row.elo_high)) - low || 1;

  const signed = (/** @type {number} */ elo) => `${elo > 0 ? "+" : ""}${elo.toFixed(0)}`;

  /** @param {Row} row */
  const rating = ({ player, elo, elo_low, elo_high }) => {
    const [bar, wide] = [el("canvas"), Math.floor(stage.clientWidth) - 30];
    const pen = surface(bar, wide, 20, 1);
    const x = (/** @type {number} */ value) => 7 + ((value - low) * (wide - 14)) / span;
    pen.fillStyle = colour("faint");
    pen.fillRect(x(0) - 0.5, 0, 1, 20);
    pen.fillStyle = colour("blue");
    pen.fillRect(x(elo_low), 8.5, x(elo_high) - x(elo_low), 3);
    pen.arc(x(elo), 10, 6, 0, 2 * Math.PI);
    pen.fill();
    const text = elo_low < elo_high ? `${signed(elo)} (${signed(elo_low)} to ${signed(elo_high)})` : "0, the baseline";
    return el("div", el("p", el("b", player), ` ${text}`), bar);
  };

  /** @type {(player: number, place: number) => HTMLElement} */
  const line = (player, place) => {
    const { against, ms_a_move, forfeits } = rows[player];
    const scores = order.map((other) => el("td", other === player ? "" : against[other].join("\u2011")));
    return el(
      "tr",
      el("td", `${place + 1}. ${rows[player].player}`),
      ...scores,
      el("td", ms_a_move.toFixed(2)),
      el("td", String(forfeits)),
    );
  };

  startPlayer(1, () => {
    const headings = ["player", ...order.map((_, place) => `against ${place + 1}`), "ms a move", "forfeits"];
    const table = el("table", el("tr", ...headings.map((text) => el("th", text))), ...order.map(line));
    stage.replaceChildren(
      el("div.card", el("h2", "Elo, with 95% intervals"), ...order.map((player) => rating(rows[player]))),
      el("div.card", el("h2", "Wins, draws and losses"), el("div.scroll", table)),
    );
    reasons.replaceChildren(
      el("div.card", el("p", `${games} games of ${game}.`), el("p.note", "Each start is played from every seat.")),
      el("div.card", ...findings.map((finding) => el("p", finding))),
    );
  });
}
