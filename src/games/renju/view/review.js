// The page of a `Review`, with what to mark on each position.
{
  const { data, stage, reasons, el, stepLink, startPlayer } = viewer;
  const { verdictCard, verdictOverlay, showCourse } = cards;

  /** @type {{review: {game: Stones, losing_move: number | null, moves: Verdict[]}, positions: Position[], summary: string}} */
  const { review, positions, summary } = data;
  const { game, moves: verdicts, losing_move: losing } = review;
  const [board, verdict, course] = [el("canvas.square"), el("div"), el("div.card")];
  const key = "× is forbidden to Black. A green square is the better move. Stones on blue squares are a forced win.";
  stage.append(board, el("p.note", key));
  const link = losing ? el("p", stepLink(losing, `Go to move ${losing}`)) : "";
  reasons.append(el("div.card", el("p", summary), link), course, verdict);

  const show = startPlayer(verdicts.length + 1, (step) => {
    goban.drawBoard(board, game, positions, step, verdictOverlay(verdicts[step - 1]));
    verdict.replaceChildren(step ? verdictCard(verdicts[step - 1]) : "");
    const chances = verdicts.map(({ chance }) => chance);
    showCourse(course, { moves: game.moves, chances, verdicts }, step, (wanted) => show(wanted));
  });
}
