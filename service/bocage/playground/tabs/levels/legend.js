// The legend: each role with the problem's letter for it, and the letters that the user's game has in its place.

import { h, named, text } from "../kit.js";
import { titled } from "./parts.js";

export function legendControls(frame, { tiles }) {
  const row = ([own, role]) => {
    const others = () => Object.entries(frame.options.legend).filter(([, other]) => other !== role);
    const value = () =>
      Object.keys(frame.options.legend)
        .filter((letter) => frame.options.legend[letter] === role)
        .join("");
    const onchange = (typed) => {
      const letters = [...typed].map((letter) => [letter, role]);
      frame.setOptions({ legend: Object.fromEntries([...others(), ...letters]) });
    };
    return text({ label: titled(role), placeholder: own === " " ? "space" : own, value, onchange });
  };
  const legend = h(
    "details.group.legend",
    { open: Object.keys(frame.options.legend).length > 0 },
    h("summary", h("h3", "Legend")),
    h(
      "p.about",
      "Type your game's own letters for a tile, with nothing between them. Levels are then read and written with those.",
    ),
    h("div.pairs", Object.entries(tiles).map(row)),
  );
  return named(legend, "Legend", "legend");
}
