// A first grammar for a problem, for a designer to start their own from.

const COURSE = `# A course is a letter a slice: _ flat, g gap, 1 to 4 raised ground, p pipe, e enemy, b block.
kind: quest
join: ""

course -> "_____" stretch stretch stretch stretch stretch stretch "___"
stretch -> hazard rest
hazard -> "gg" | "ggg" | "p" | "e_e" | "12321" | "12gg21"
rest -> "____" | "_bbb_"
`;

/** Any other problem starts from its example, in which each row of tiles may be turned round. */
export function starterFor({ name, example = "", tiles }) {
  if (name === "course") return COURSE;
  const rows = example.split("\n");
  const ways = (row) => new Set(Object.keys(tiles).length ? [row, [...row].reverse().join("")] : [row]);
  const rules = rows.map(
    (row, at) => `row${at + 1} -> ${[...ways(row)].map((way) => JSON.stringify(way)).join(" | ")}`,
  );
  const head = `# Each result is the DNA of a ${name} level. Give the rows more choices.\nkind: quest\njoin: "\\n"\n`;
  return `${head}\nlevel -> ${rows.map((_, at) => `row${at + 1}`).join(" ")}\n\n${rules.join("\n")}\n`;
}
