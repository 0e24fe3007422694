// What can be downloaded of the level in view.

export const FORMATS = [
  { format: "png", label: "PNG picture" },
  { format: "svg", label: "SVG picture" },
  { format: "text", extension: "txt", label: "Text" },
  { format: "tmj", label: "Tiled map, JSON" },
  { format: "tmx", label: "Tiled map, XML" },
  { format: "ldtk", label: "LDtk project" },
  { format: "tileset", extension: "png", label: "Tiled tileset" },
  { format: "json", label: "The run's levels" },
  { format: "solution", extension: "json", label: "Solution" },
  { format: "playtest", extension: "json", label: "Playtest figures" },
  { format: "heatmap", extension: "png", label: "Heat map" },
  { format: "replay", extension: "gif", label: "Replay" },
];
const CONTENTS = { json: "levels", solution: "solution", playtest: "playtest", heatmap: "heatmap", replay: "replay" };

/** The call for a format. It is named for what it holds: "dungeon-7-solution.json". */
export function downloadOf(scene, { format, seed }, view) {
  const { problem, pasted } = scene.recipe;
  const suffix = `${pasted ? "own" : seed}-${CONTENTS[format] ?? "level"}`;
  return { stem: problem.name, suffix, ...callFor(scene, format, view) };
}

function callFor({ recipe, run, dna }, format, view) {
  const { name, solver } = recipe.problem;
  if (format === "json") return run?.call ?? recipe.evaluate(dna);
  if (format === "solution") return recipe.solve(dna);
  if (format === "playtest") return recipe.playtest(dna);
  if (format === "heatmap") return recipe.playtest(dna, { format: "png", picture: format });
  if (format === "replay") return recipe.playtest(dna, { format: "gif" });
  if (format === "tileset") return { ...recipe.render(dna, { format }), filename: `${name}-tiles.png` };
  // Text is for pasting back, so it never has the solution's dots.
  return recipe.render(dna, { format, solution: format !== "text" && solver && view === "solution" });
}
