// The Terrain tab's controls. Which there are depends on the file: one may have heights of its own.

import { keyed } from "../../frame/binding.js";
import { group, number, select, slider, toggle } from "../../frame/controls.js";
import { fill, h, icon, picture, saveFile } from "../../frame/dom.js";
import { named } from "../../frame/fields.js";
import { notify } from "../../frame/notices.js";
import { chooseFile } from "../../frame/uploads.js";
import { bytes } from "../../views/readings.js";
import { MOST_BYTES_IN_A_LINK, NO_FILE } from "./heightmap.js";

const USUAL_WIDTH = 1920;
const HEIGHTS = { min: -1e7, max: 1e7 };
const CELLS = { min: 0.001, max: 100_000 };
const ENCODINGS = Object.entries({
  "": "As the file says",
  luma: "Brightness",
  "terrain-rgb": "Mapbox Terrain-RGB",
  terrarium: "Terrarium",
  r8: "Raw, 8 bits",
  r16: "Raw, 16 bits",
  "r16-be": "Raw, 16 bits, big-endian",
  r32: "Raw, 32-bit floats",
  hgt: "SRTM .hgt",
}).map(([value, label]) => ({ value, label }));

/** Until the user sets it, it makes a picture of any size about 2 km across. A survey's cells are its own. */
export function cellSizeOf({ cellSize }, { pixels }) {
  return cellSize || (pixels && Number((USUAL_WIDTH / Math.max(Math.max(...pixels) - 1, 1)).toPrecision(2)));
}

/** `known` has the present `heightmap` and its `survey`, once they are there, and the `maxError` that the service chose. */
export function terrainControls(frame, known) {
  const { option, setOptions } = frame;
  const error = {
    value: () => (frame.options.autoError ? (known.maxError ?? frame.options.maxError) : frame.options.maxError),
    onchange: (maxError, how) => setOptions({ maxError, autoError: false }, how),
  };
  const errorRow = {
    label: "Error",
    name: "max_error max_triangles max_output_bytes",
    hint: "The most metres by which it may miss a pixel.",
  };
  return [
    keyed(
      "div",
      () => [known.serial, known.survey],
      () => known.heightmap && fileControls(frame, known),
    ),
    keyed(
      "div",
      () => known.survey,
      (survey) => survey && (survey.hasHeights ? surveyControls(frame) : pictureControls(frame, survey)),
    ),
    group(
      "Mesh",
      slider({ ...errorRow, min: 0, max: 30, step: 0.1, limits: { min: 0, max: 1e7 }, ...error }),
      toggle({ label: "Show triangles", ...option("wires", { refresh: false }) }),
    ),
  ];
}

function fileControls(frame, { heightmap: { file, isSample, isMissing }, survey }) {
  const thumbnail = h("div.thumbnail", h("span.muted", /\.\w+$/.exec(file.name)?.[0]));
  picture(file).then(
    (image) => fill(thumbnail, image),
    () => {},
  ); // A browser cannot show raw heights.
  const size = [survey?.pixels && `${survey.pixels.join(" × ")} pixels`, bytes(file.size)].filter(Boolean).join(", ");
  const about = h(
    "div.about",
    h("strong", file.name),
    h("span.muted", size),
    h("span.muted", "Drop a PNG, TIFF, .r16, .hgt or .asc anywhere."),
  );
  const nextSample = () =>
    frame.setOptions({ ...NO_FILE, sample: frame.options.sample + 1, autoError: false }, { keep: !isSample });
  const columns = {
    value: () => frame.options.columns || null,
    onchange: (to) => frame.setOptions({ columns: to ?? 0 }),
  };
  return group(
    "Heightmap",
    named(h("div", h("div.heightmap", thumbnail, about)), "Heightmap", "heightmap max_pixels max_image_bytes"),
    h(
      "div.row",
      h("button.primary", { onclick: () => chooseFile(frame.takeFile) }, "Choose a file"),
      h("button", { onclick: nextSample }, icon("dice"), "Another sample"),
      h("button.quiet", { onclick: () => saveFile(file, file.name) }, "Save"),
    ),
    sharing(frame.options.file, { isSample, isMissing, size: file.size }),
    !isSample && select({ label: "Encoding", name: "encoding", choices: ENCODINGS, ...frame.option("encoding") }),
    !isSample &&
      keyed(
        "div",
        () => Boolean(frame.options.columns) || /^r\d/.test(frame.options.encoding),
        (isRaw) => isRaw && rawWidth(columns),
      ),
  );
}

function rawWidth(binding) {
  return number({
    label: "Columns",
    name: "columns",
    placeholder: "It is square",
    whole: true,
    limits: { min: 1 },
    ...binding,
  });
}

function sharing(name, { isSample, isMissing, size }) {
  if (isMissing)
    return h("p.sharing.warning", `“${name}” was too large for the link, so this is the sample. Drop that file here.`);
  if (isSample) return h("p.sharing", "A link holds only this sample's seed, from which it is rebuilt.");
  if (size <= MOST_BYTES_IN_A_LINK) return h("p.sharing", "A link holds this heightmap.");
  return h(
    "p.sharing.warning",
    `Too large for a link, which holds up to ${bytes(MOST_BYTES_IN_A_LINK)}. Send the file with it.`,
  );
}

function pictureControls(frame, survey) {
  const height = (label, name, option) => {
    const binding = {
      value: () => frame.options[option],
      onchange: (value, how) => setHeight(frame, option, value, how),
    };
    return slider({
      label,
      name,
      hint: `The height of ${label.toLowerCase()}, in metres.`,
      min: -500,
      max: 4000,
      step: 5,
      limits: HEIGHTS,
      ...binding,
    });
  };
  const cell = {
    label: "Cell size",
    name: "cell_size",
    hint: "Metres from a pixel to the next.",
    min: 0.1,
    max: 100,
    step: 0.1,
    limits: CELLS,
  };
  return group(
    "Land",
    height("White", "max_height", "maxHeight"),
    height("Black", "min_height", "minHeight"),
    slider({ ...cell, ...frame.option("cellSize"), value: () => cellSizeOf(frame.options, survey) }),
  );
}

function surveyControls(frame) {
  const cell = {
    value: () => frame.options.cellSize || null,
    onchange: (to) => frame.setOptions({ cellSize: to ?? 0 }),
  };
  const latitude = {
    label: "Latitude",
    name: "latitude",
    hint: "Of an .hgt tile's middle.",
    placeholder: "None",
    limits: { min: -90, max: 90 },
  };
  return group(
    "Land",
    h("p.about", "This file has heights of its own."),
    number({
      label: "Cell size",
      name: "cell_size",
      hint: "Metres from a pixel to the next.",
      placeholder: "The file's own, or 1",
      limits: CELLS,
      ...cell,
    }),
    (/\.hgt$/i.test(frame.options.file) || frame.options.latitude !== null) &&
      number({ ...latitude, ...frame.option("latitude") }),
  );
}

/** White may not be below black, so one that passes the other takes it along, at the distance that they had. */
function setHeight({ options: { minHeight, maxHeight }, setOptions }, name, value, how) {
  const range = Math.max(maxHeight - minHeight, 100);
  const heights = { minHeight, maxHeight, [name]: value };
  if (heights.minHeight > heights.maxHeight) {
    Object.assign(heights, name === "minHeight" ? { maxHeight: value + range } : { minHeight: value - range });
    notify(`Black is now at ${heights.minHeight} m, and white at ${heights.maxHeight} m.`);
  }
  setOptions(heights, how);
}
