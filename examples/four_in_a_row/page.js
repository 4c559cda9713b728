// Connect Four's drawing. A position has, for each column, the seats of its discs from the bottom up.
{
  const { el, stage, surface, tile, disc, label, seatColours } = viewer;
  const board = stage.appendChild(el("canvas"));

  viewer.replay((/** @type {number[][]} */ columns) => {
    const pen = surface(board, 7, 7, Math.min(stage.clientWidth, 0.75 * innerHeight) / 7);
    columns.forEach((discs, column) => {
      pen.save();
      pen.translate(column, 6);
      label(pen, String(column), "faint");
      for (let row = 0; row < 6; row++) {
        pen.translate(0, -1);
        tile(pen, "wall", 0.25);
        disc(pen, 0.4, seatColours[discs[row]] ?? "panel");
      }
      pen.restore();
    });
  });
}
