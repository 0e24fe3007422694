// The Terrain tab's controls. They are those of generated land, or of a file, which may have heights of its own.

import {
  button, bytes, chooseFile, emptyAtZero, fill, group, h, icon, keyed, named, notify, number, only, picture, saveFile,
  select, slider, toggle
} from "../kit.js";
import { MOST_BYTES_IN_A_LINK, NO_FILE } from "./heightmap.js";
import { reliefOf, RELIEFS, sizeOfLand, SIZES } from "./land.js";

const USUAL_WIDTH = 1920;
const HEIGHTS = { min: -1e7, max: 1e7 };
const CELL = { label: "Cell size", name: "cell_size", hint: "Metres from a pixel to the next.", limits: { min: 0.001, max: 100_000 } };
const DROP = "Drop a PNG, TIFF, .r16, .hgt or .asc anywhere.";
const SHAPES = ["island", "coast", "valley", "hills", "mountains", "sketch"];
const ENCODINGS = {
  "": "As the file says",
  luma: "Brightness",
  "terrain-rgb": "Mapbox Terrain-RGB",
  terrarium: "Terrarium",
  r8: "Raw, 8 bits",
  r16: "Raw, 16 bits",
  "r16-be": "Raw, 16 bits, big-endian",
  r32: "Raw, 32-bit floats",
  hgt: "SRTM .hgt",
};

/** Until the user sets it, it makes a picture of any size about 2 km across. A survey's cells are its own. */
export function cellSizeOf({ cellSize }, { pixels }) {
  return cellSize || (pixels && Number((USUAL_WIDTH / Math.max(Math.max(...pixels) - 1, 1)).toPrecision(2)));
}

/** `known` has the present `heightmap` and its `survey`, once they are there, and the `maxError` that the service chose. */
export function terrainControls(frame, known, sketch) {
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
    only(() => !known.heightmap, landControls(frame, sketch)),
    keyed(
      "div",
      () => [known.serial, known.survey, frame.options.file],
      () => group("Heightmap", known.heightmap ? fileControls(frame, known) : noFile(frame)),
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

function landControls(frame, sketch) {
  const { option, setOptions } = frame;
  const heights = (minHeight, relief, how) => setOptions({ minHeight, maxHeight: minHeight + relief }, how);
  const relief = { value: () => reliefOf(frame.options), onchange: (to, how) => heights(frame.options.minHeight, to, how) };
  const level = { ...option("minHeight"), onchange: (to, how) => heights(to, relief.value(), how) };
  const size = { ...option("size"), value: () => sizeOfLand(frame.options) };
  const roll = () => setOptions({ sample: frame.options.sample + 1 });
  return group(
    "Land",
    select({ label: "Shape", name: "shape", choices: SHAPES, ...option("shape") }),
    slider({ label: "Relief", name: "relief", min: 10, max: 2000, step: 5, limits: RELIEFS, ...relief }),
    slider({ label: "Sea level", min: -500, max: 4000, step: 5, limits: HEIGHTS, ...level }),
    slider({ label: "Size", name: "size", min: 500, max: 20_000, step: 100, limits: SIZES, ...size }),
    number({ label: "Seed", name: "seed", whole: true, limits: { min: 0 }, ...option("sample") }),
    h("button.primary.roll", { onclick: roll }, icon("dice"), "Re-roll"),
    sketch,
  );
}

function noFile({ options: { file }, takeFile }) {
  return [
    h("div.row", fileButton(takeFile), h("span.muted", DROP)),
    file && h("p.sharing.warning", `“${file}” was too large for the link, so this is other land. Drop that file here.`),
  ];
}

function fileButton(take) {
  return button("Choose a file", () => chooseFile(take));
}

function fileControls(frame, { heightmap: { file }, survey }) {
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
    h("span.muted", DROP),
  );
  return [
    named(h("div", h("div.heightmap", thumbnail, about)), "Heightmap", "heightmap max_pixels max_image_bytes"),
    h(
      "div.row",
      fileButton(frame.takeFile),
      button("Generate land", () => frame.setOptions({ ...NO_FILE, autoError: false }, { keep: true })),
      button("Save", () => saveFile(file, file.name), ".quiet"),
    ),
    sharing(file),
    select({ label: "Encoding", name: "encoding", choices: ENCODINGS, ...frame.option("encoding") }),
    keyed(
      "div",
      () => Boolean(frame.options.columns) || /^r\d/.test(frame.options.encoding),
      (isRaw) => isRaw && rawWidth(emptyAtZero(frame.option("columns"))),
    ),
  ];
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

function sharing({ size }) {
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
  return group(
    "Land",
    height("White", "max_height", "maxHeight"),
    height("Black", "min_height", "minHeight"),
    slider({ ...CELL, min: 0.1, max: 100, step: 0.1, ...frame.option("cellSize"), value: () => cellSizeOf(frame.options, survey) }),
  );
}

function surveyControls(frame) {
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
    number({ ...CELL, placeholder: "The file's own, or 1", ...emptyAtZero(frame.option("cellSize")) }),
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
