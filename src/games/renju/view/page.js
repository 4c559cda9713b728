// A Renju game's replay. The data is a `Record`, with what to mark on each position.
{
  const { data, stage, reasons, el, startPlayer } = viewer;
  const { named, forBlack, shares, thoughtCard, showCourse } = cards;

  /** @type {{record: {size: number, players: string[], moves: string[], thoughts: (Thought | null)[]}, positions: Position[], result: string}} */
  const { record, positions, result } = data;
  const { players, moves, thoughts } = record;
  const chances = thoughts.map((thought, ply) => thought && forBlack(positions[ply].mover, thought.chance));
  const [board, thinking, course] = [el("canvas.square"), el("div"), el("div.card")];
  stage.append(
    board,
    el("p.note", "× is forbidden to Black. A square gives a move's share of the search, in percent."),
  );
  reasons.append(el("div.card", el("p", `Black: ${players[0]}`), el("p", `White: ${players[1]}`)), course, thinking);

  const show = startPlayer(moves.length + 1, (step) => {
    const [thought, { mover }] = [thoughts[step], positions[step]];
    const overlay = { shares: thought ? shares(thought) : [], best: moves.slice(step, step + 1) };
    goban.drawBoard(board, record, positions, step, overlay);
    const heading = step < moves.length ? `Move ${step + 1}: ${named(mover)} plays ${moves[step]}` : result;
    thinking.replaceChildren(thought ? thoughtCard(heading, mover, thought) : el("div.card", el("h2", heading)));
    showCourse(course, { moves, chances }, step, (wanted) => show(wanted));
  });
}
