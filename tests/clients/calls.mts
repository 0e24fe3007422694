// Calls each generator through the generated types, and prints what it saw. tsc checks it first.
import createClient from "openapi-fetch";
import type { paths } from "./bocage.js";

type Json = "application/json" | "application/problem+json";

const bocage = createClient<paths, Json>({ baseUrl: "http://localhost:8000" });
const puzzle = { problem: "sokoban", dna: "######/#@$ .#/######" };
const heightmap = "HEIGHTMAP";
const opening = (file?: ArrayBuffer) => new TextDecoder().decode(file?.slice(0, 4));

const quests = await bocage.GET("/v1/quests/{name}", {
  params: { path: { name: "village" }, query: { seed: 7, params: JSON.stringify({ level: 12 }) } },
});
const tree = await bocage.POST("/v1/trees", { body: { grammar: "axiom: F(2)F(3)\nF(n > 9) -> F(1)" } });
const mesh = await bocage.POST("/v1/trees/file", {
  body: { library: "fern", format: "glb" as const },
  parseAs: "arrayBuffer",
});
const town = await bocage.POST("/v1/roads", { body: { library: "grid", seed: 7, size: [500, 500], lots: {} } });
const terrain = await bocage.POST("/v1/terrain", { body: { heightmap, max_height: 30 } });
const evolved = await bocage.POST("/v1/levels/evolve", { body: { problem: "queens", seed: 7 } });
const solved = await bocage.POST("/v1/levels/solve", { body: puzzle });
const played = await bocage.POST("/v1/levels/playtest", { body: { ...puzzle, seed: 7, episodes: 50 } });
const replay = await bocage.POST("/v1/levels/playtest", {
  body: { ...puzzle, format: "gif" as const },
  parseAs: "arrayBuffer",
});
// @ts-expect-error: there is no such mode.
const refused = await bocage.POST("/v1/quests", { body: { library: "village", mode: "sorted" } });

console.log(
  JSON.stringify({
    quest: quests.data?.quests[0].text,
    height: tree.data?.bounds.max[1],
    mesh: opening(mesh.data),
    hasLots: town.data?.lots?.some((lot) => lot.polygon),
    summit: Math.max(...(terrain.data?.vertices ?? []).map(([, , z]) => z)),
    conflicts: evolved.data?.best.metrics.conflicts,
    moves: solved.data?.moves,
    won: played.data?.replay.won,
    replay: opening(replay.data),
    refused: [refused.error?.type, refused.error?.errors?.[0].field],
  }),
);
