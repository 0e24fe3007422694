// A pairing as a grid: a row for each of the leader's alternatives, and a column for each of the follower's.

import { counted, h, iconButton, refill } from "../kit.js";

const PAGE = 100;

export function pairingGrid({ leader, follower, allowed, leaders, followers, fits }, lineButton) {
  const body = h("div");
  const from = { Rows: 0, Columns: 0 };
  const pager = (side, total) => {
    const turn = (by) => () => {
      if (from[side] + by >= 0 && from[side] + by < total) from[side] += by;
      draw();
    };
    const range = `${side} ${from[side] + 1} to ${Math.min(from[side] + PAGE, total)} of ${total.toLocaleString("en")}`;
    return (
      total > PAGE &&
      h(
        "p.row",
        iconButton("back", `${side} before`, turn(-PAGE)),
        range,
        iconButton("forward", `${side} after`, turn(PAGE)),
      )
    );
  };
  const draw = () => {
    const grid = h(
      "div.grid",
      { tabindex: 0, role: "group", "aria-label": `${leader} with ${follower}` },
      table(leaders, followers, fits, from),
    );
    refill(body, h("div.row", pager("Rows", fits.length), pager("Columns", followers.length)), grid);
  };
  draw();
  const unlisted =
    fits.length < leaders.length && ` The service lists those of the first ${fits.length} of ${leaders.length} rows.`;
  return h(
    "section.card.pairing",
    h("header", h("h2", `${leader} `, h("i.muted", "with"), ` ${follower}`), lineButton),
    h("p.muted", `It allows ${counted(allowed, "pair")}.`, unlisted),
    body,
  );
}

function table(leaders, followers, fits, from) {
  const pageOf = (items, first) => [...items.keys()].slice(first, first + PAGE);
  const columns = pageOf(followers, from.Columns);
  const fitted = new Set(fits.flat());
  const heading = (scope, text, isAlone) =>
    h(isAlone ? "th.refusal" : "th", { scope, title: isAlone ? `${text}: nothing fits it` : text }, h("span", text));
  const row = (at) => {
    const fitting = new Set(fits[at]);
    const cell = (column) =>
      fitting.has(column)
        ? h("td.fits", { title: `${leaders[at]} with ${followers[column]}`, "aria-label": "fits" })
        : h("td");
    return h("tr", heading("row", leaders[at], !fitting.size), columns.map(cell));
  };
  const isWhole = fits.length === leaders.length;
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        h("td"),
        columns.map((column) => heading("col", followers[column], isWhole && !fitted.has(column))),
      ),
    ),
    h("tbody", pageOf(fits, from.Rows).map(row)),
  );
}
