// The panel beside the map: its key, what the loops did, and the town's measures among those of real cities.

import { clamp, counted, fill, h, metres, only, toggle, watch } from "../kit.js";
import { CITIES, CREDIT, MEASURES, nearestCity, share } from "./cities.js";

const CUT_SHORT = "Growth stopped at the most roads that a request lays, so the map may not be full.";

export class Survey {
  #totals = h("p.totals.output");
  #key = h("ul.key.output", { "aria-label": "Key" });
  #loops = h("div.loops-did.output");
  #city = h("th.city");
  #rows = h("tbody");
  #nearest = h("option", { value: "" }, "The nearest city");
  #frame;
  #metrics = null;

  constructor(frame) {
    this.#frame = frame;
    const onchange = () => frame.setOptions({ city: cities.value }, { refresh: false });
    const cities = h(
      "select",
      { onchange },
      this.#nearest,
      [...CITIES.keys()].map((name) => h("option", name)),
    );
    watch(
      cities,
      () => frame.options.city,
      (city) => {
        cities.value = CITIES.has(city) ? city : "";
        this.#compare();
      },
    );
    this.element = h(
      "aside.survey",
      { "aria-label": "Measures" },
      h("section", this.#totals, this.#key),
      h(
        "section",
        h(
          "div.switches",
          toggle({ label: "Loops", name: "loops", ...frame.option("loops") }),
          toggle({ label: "Mark them", ...frame.option("marksLoops", { refresh: false }) }),
        ),
        this.#loops,
      ),
      h(
        "section",
        h("label.compare", "Beside", cities),
        h("table.measures.output", h("thead", h("tr", h("td"), h("th.town", "Yours"), this.#city)), this.#rows),
        h("p.credit", "Grey dots are the other cities. ", CREDIT),
      ),
    );
  }

  show({ edges, blocks, lots, buildings, metrics, stopped }, town, request) {
    const links = edges.filter((edge) => edge.made_by === "loops").length;
    const parts = [counted(blocks.length, "block"), lots.length && counted(lots.length, "lot")];
    parts.push(buildings.length && counted(buildings.length, "building"));
    fill(
      this.#totals,
      h("strong", `${metres(metrics.final.total_length)} of road`),
      h("span.muted", parts.filter(Boolean).join(", ")),
      stopped === "max_segments" && h("span.refusal", CUT_SHORT),
    );
    fill(
      this.#key,
      town.classes.toReversed().map(({ name, rank }) => swatch(rank, name)),
      edges.some((edge) => edge.bridge) && swatch("bridge", "bridge"),
      links > 0 && only(() => this.#frame.options.marksLoops, swatch("loop", "added link")),
    );
    fill(this.#loops, whatLoopsDid(metrics, links, !request.loops));
    this.#metrics = metrics.final;
    this.#compare();
  }

  #compare() {
    if (!this.#metrics) return;
    const { city } = this.#frame.options;
    const nearest = nearestCity(this.#metrics);
    const chosen = CITIES.has(city) ? city : nearest;
    this.#nearest.textContent = `${nearest} (nearest)`;
    this.#city.textContent = chosen;
    fill(
      this.#rows,
      MEASURES.map((measure, at) => measureRows(measure, at, this.#metrics[measure.key], chosen)),
    );
  }
}

function swatch(kind, name) {
  return h("li", h(`span.swatch.${kind}`), name);
}

function whatLoopsDid({ grown, final }, links, areOn) {
  const change = (label, meaning, key, write) => {
    const [before, after] = [grown[key], final[key]].map((value) => (value == null ? "–" : write(value)));
    return h("p", { title: meaning }, h("span", label), h("span", links > 0 && h("span.muted", `${before} → `), after));
  };
  return [
    h("p", h("span", "Links added"), h("span.links", areOn ? links.toLocaleString("en") : "off")),
    change("Dead ends", "The share of nodes with one street.", "dead_ends", share),
    change("Route factor", "The way by road over the straight distance.", "route_factor", (value) => value.toFixed(2)),
  ];
}

/** The two figures, and under them a scale with a dot for the town and for each city. */
function measureRows({ label, meaning, low, high, write }, at, value, chosen) {
  const dot = (kind, name, where) => {
    const left = `${100 * clamp((where - low) / (high - low), 0, 1)}%`;
    return h(`span.dot.${kind}`, { title: `${name}: ${write(where)}`, style: { left } });
  };
  const cities = [...CITIES].map(([name, values]) => dot(name === chosen ? "city" : "other", name, values[at]));
  const scale = h("div.scale", cities, value != null && dot("town", "Yours", value));
  return [
    h(
      "tr",
      h("th", { scope: "row", title: meaning }, label),
      h("td.town", value == null ? "–" : write(value)),
      h("td.city", write(CITIES.get(chosen)[at])),
    ),
    h("tr", { "aria-hidden": true }, h("td", { colspan: 3 }, scale)),
  ];
}
