// A tournament's ratings and cross-table. The data is `Standings`.
{
  /**
   * @typedef {object} Row
   * @property {string} player
   * @property {number} elo
   * @property {number} elo_margin
   * @property {number} ms_a_move
   * @property {number} forfeits
   * @property {number[][]} against
   */
  /** @type {{game: string, games: number, rows: Row[]}} */
  const { game, games, rows } = data;
  const order = [...rows.keys()].sort((a, b) => rows[b].elo - rows[a].elo);
  const low = Math.min(...rows.map((row) => row.elo - row.elo_margin));
  const span = Math.max(...rows.map((row) => row.elo + row.elo_margin)) - low || 1;

  /** @param {Row} row */
  const rating = ({ player, elo, elo_margin }) => {
    const [bar, wide] = [el("canvas"), Math.floor(stage.clientWidth) - 30];
    const pen = surface(bar, wide, 20, 1);
    const x = (/** @type {number} */ value) => 7 + ((value - low) * (wide - 14)) / span;
    pen.fillStyle = colour("faint");
    pen.fillRect(x(0) - 0.5, 0, 1, 20);
    pen.fillStyle = colour("blue");
    pen.fillRect(x(elo - elo_margin), 8.5, x(elo + elo_margin) - x(elo - elo_margin), 3);
    pen.arc(x(elo), 10, 6, 0, 2 * Math.PI);
    pen.fill();
    const text = elo_margin ? `${elo > 0 ? "+" : ""}${elo.toFixed(0)} ± ${elo_margin.toFixed(0)}` : "0, the baseline";
    return el("div", el("p", el("b", player), ` ${text}`), bar);
  };

  /** @type {(player: number, place: number) => HTMLElement} */
  const line = (player, place) => {
    const { against, ms_a_move, forfeits } = rows[player];
    const scores = order.map((other) => el("td", other === player ? "" : against[other].join("\u2011")));
    return el("tr", el("td", `${place + 1}. ${rows[player].player}`), ...scores, el("td", ms_a_move.toFixed(2)), el("td", String(forfeits)));
  };

  startPlayer(1, () => {
    const headings = ["player", ...order.map((_, place) => `against ${place + 1}`), "ms a move", "forfeits"];
    const table = el("table", el("tr", ...headings.map((text) => el("th", text))), ...order.map(line));
    stage.replaceChildren(
      el("div.card", el("h2", "Elo, with 95% intervals"), ...order.map((player) => rating(rows[player]))),
      el("div.card", el("h2", "Wins, draws and losses"), el("div.scroll", table)),
    );
    reasons.replaceChildren(el("div.card", el("p", `${games} games of ${game}.`), el("p.note", "Each start is played from every seat.")));
  });
}
