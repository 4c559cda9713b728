// A Renju game's replay. The data is a `Record`, with the forbidden points of each position.
{
  const { data, stage, reasons, el, startPlayer } = viewer;
  const { drawStones, thoughtCard } = goban;

  /** @type {{record: {size: number, players: string[], moves: string[], thoughts: (Thought | null)[]}, forbidden: [string, string][][], result: string}} */
  const {
    record: { size, players, moves, thoughts },
    forbidden,
    result,
  } = data;
  const board = el("canvas.square");
  stage.append(
    board,
    el("p.note", "× is forbidden to Black. A square gives a move's share of the search, in percent."),
  );

  startPlayer(moves.length + 1, (step) => {
    const [thought, mover] = [thoughts[step], step % 2 ? "White" : "Black"];
    const total = thought?.candidates.reduce((sum, [, visits]) => sum + visits, 0) ?? 0;
    /** @type {[string, number][]} */
    const heat = thought?.candidates.map(([point, visits]) => [point, visits / total]) ?? [];
    drawStones(board, { size, moves: moves.slice(0, step), forbidden: forbidden[step], heat, best: moves[step] });
    const heading = step < moves.length ? `Move ${step + 1}: ${mover} plays ${moves[step]}` : result;
    reasons.replaceChildren(
      el("div.card", el("p", `Black: ${players[0]}`), el("p", `White: ${players[1]}`)),
      thought ? thoughtCard(heading, mover, thought) : el("div.card", el("h2", heading)),
    );
  });
}
