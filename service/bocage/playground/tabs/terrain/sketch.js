// A pad on which to paint the outline of land: black is sea, and brighter is higher. The draft holds it as a small PNG.

import { button, chooseFile, h, named, segments, watch } from "../kit.js";

const SIDE = 128;
const BRUSH_WIDTH = 16;
const BRUSHES = { "#000": "Sea", "#555": "Plain", "#999": "Hills", "#fff": "Peaks" };

export function sketchPad(frame) {
  const canvas = h("canvas.sketch", { width: SIDE, height: SIDE, role: "img", "aria-label": "The sketch" });
  const pen = canvas.getContext("2d");
  let [brush, last] = ["#555", null];
  const keep = (how) => frame.setOptions({ shape: "sketch", sketch: canvas.toDataURL().split(",")[1] }, how);
  const show = (image) => {
    pen?.fillRect(0, 0, SIDE, SIDE);
    if (image) pen.drawImage(image, 0, 0, SIDE, SIDE);
  };
  const paint = ({ offsetX, offsetY }) => {
    const point = [offsetX, offsetY].map((pixels) => (pixels * SIDE) / canvas.clientWidth);
    Object.assign(pen, { strokeStyle: brush, lineWidth: BRUSH_WIDTH, lineCap: "round" });
    pen.stroke(new Path2D(`M${last ?? point}L${point}h0.01`));
    last = point;
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    paint(event);
  };
  canvas.onpointermove = (event) => last && paint(event);
  canvas.onlostpointercapture = () => {
    last = null;
    keep();
  };
  watch(canvas, () => frame.options.sketch, (sketch) => {
    if (sketch) h("img", { src: `data:image/png;base64,${sketch}`, onload: ({ target }) => last || show(target) });
    else show();
  });

  const take = (file) =>
    frame.attempt(async () => {
      show(await createImageBitmap(file).catch(() => Promise.reject(new Error(`“${file.name}” is not a picture.`))));
      keep({ keep: Boolean(frame.options.sketch) });
    });
  // Anywhere else, a dropped file is a heightmap.
  const ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (file) take(file);
  };
  const onchange = (value) => {
    brush = value;
    frame.update();
  };
  const tools = h(
    "div.about",
    segments({ label: "Brush", choices: BRUSHES, value: () => brush, onchange }),
    h("span.muted", "Paint your own land, or drop a picture here. Brighter is higher."),
    button("Choose a sketch", () => chooseFile(take)),
  );
  return named(h("div", h("div.heightmap", { ondrop }, canvas, tools)), "Sketch", "sketch");
}
