// The marks of a class, with a link to each game.
{
  const { data, stage, el, startPlayer } = viewer;

  /** @typedef {{map: string, page: string | null, values: (number | null)[], note: string}} GradedGame */
  /** @type {{columns: [string, string][], agents: {name: string, games: GradedGame[]}[]}} */
  const { columns, agents } = data;
  const unfounded = columns.findIndex(([heading]) => heading === "unfounded");

  /** @type {(path: string, text: string) => HTMLElement} */
  const link = (path, text) => {
    const anchor = el("a", text);
    anchor.setAttribute("href", `./${path.split("/").map(encodeURIComponent).join("/")}`);
    return anchor;
  };

  /** @type {(name: string, game: GradedGame) => HTMLElement[]} */
  const line = (name, { map, page, values, note }) => {
    const numbers = values.map((value, at) => el(at === unfounded && value ? "td.flagged" : "td", `${value ?? "–"}`));
    /** @param {string} stream */
    const log = (stream) => link(`${page?.slice(0, -"html".length)}${stream}.txt`, stream);
    const logs = el("td", ...(page ? [log("stdout"), " ", log("stderr")] : []));
    const names = [el("td", name), el("td.words", page ? link(page, map.replace(/.*[/\\]/, "")) : map)];
    const remark = el("td.words.remark", note);
    remark.setAttribute("colspan", String(columns.length + 2));
    const kind = page ? "tr" : "tr.total";
    return [el(kind, ...names, ...numbers, logs), ...(note ? [el(kind, el("td"), remark)] : [])];
  };

  const headings = [el("th", "student"), el("th.words", "map"), ...columns.map(([heading]) => el("th", heading))];
  const lines = agents.flatMap(({ name, games }) => games.flatMap((game) => line(name, game)));
  const key = columns.map(([heading, meaning]) => el("li", el("strong", heading), `: ${meaning}`));
  stage.classList.add("wide");
  stage.append(el("div.marks", el("table", el("tr", ...headings), ...lines)), el("ul", ...key));
  startPlayer(1, () => {});
}
