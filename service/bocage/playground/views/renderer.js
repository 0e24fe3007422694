// Draws a scene with WebGL 2: `{parts, sun, ground, wires, landscape}`, whose parts are as glb.js gives them.
// A `landscape` has a sky. It is `{sight, halfSide, shaded}`: how far one sees, half the map's size, and the box in which
// shadows are cast. Its parts have the `bounds` of their chunk, and are left out where that is not in view.

import { ATTRIBUTES, compile } from "./shaders.js";
import { axesOf, boxAround, matrixOf, middleOf, overlap, radiusOf, scale } from "./vectors.js";

const NAMES = Object.keys(ATTRIBUTES);
const SIDES = 24;
const DISC = {
  positions: Float32Array.from({ length: SIDES * 3 }, (_, at) => {
    const angle = (Math.floor(at / 3) / SIDES) * 2 * Math.PI;
    return [Math.sin(angle), 0, Math.cos(angle)][at % 3] * 1.01;
  }),
  indices: Uint16Array.from({ length: (SIDES - 2) * 3 }, (_, at) => at % 3 && Math.floor(at / 3) + (at % 3)),
};

export class Renderer {
  #gl;
  #programs = new Map();
  #meshes = new Map();
  #textures = new Map();
  #shadows;
  #shadowed = null;

  constructor(gl) {
    this.#gl = gl;
    this.isSoftware = /swiftshader|llvmpipe|software|basic render/i.test(nameOfRenderer(gl));
    this.#shadows = shadowMap(gl, this.isSoftware ? 512 : 2048);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    for (const name of ["tints", "scales"]) gl.vertexAttrib4f(NAMES.indexOf(name), 1, 1, 1, 1);
  }

  draw(scene, camera, groundColour) {
    const gl = this.#gl;
    const { landscape } = scene;
    const uniforms = { ...this.#sunlight(scene), ...landscape, view: camera.matrix, eye: camera.eye };
    if (scene !== this.#shadowed) {
      this.#keepOnly([...scene.parts, DISC]);
      this.#castShadows(scene, uniforms);
    }
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const part of scene.parts) {
      if (landscape && !camera.sees(part.bounds)) continue;
      const flags = {
        TEXTURED: part.image,
        CUT_OUT: part.cutoff,
        DOUBLE_SIDED: part.doubleSided,
        LANDSCAPE: landscape,
        WATER: part.name === "water",
      };
      this.#use("surface", flags, { ...uniforms, ...part, swell: (part.swell ?? 0) * camera.pixel });
      this.#drawPart(part);
    }
    if (landscape) {
      this.#use("sky", {}, uniforms);
      this.#drawPart(DISC);
    }
    gl.enable(gl.BLEND);
    if (scene.wires) {
      this.#use("wire", {}, uniforms);
      this.#drawPart(scene.wires, gl.LINES);
    }
    if (scene.ground) {
      this.#use("ground", {}, { ...uniforms, ...scene.ground, colour: groundColour });
      this.#drawPart(DISC);
    }
    gl.disable(gl.BLEND);
  }

  #sunlight({ parts, sun, landscape }) {
    const box = landscape?.shaded ?? boxAround(parts.map((part) => part.box)) ?? { min: [0, 0, 0], max: [0, 0, 0] };
    const reach = radiusOf(box) * 1.03;
    const { right, up, back } = axesOf(sun.turn, sun.tilt);
    const rows = [right, up, scale(back, -1)].map((axis) => [scale(axis, 1 / reach), 0]);
    const { side } = this.#shadows;
    const sunView = matrixOf(middleOf(box), [...rows, [[0, 0, 0], 1]]);
    return { sun: back, sunView, shadowTexel: (2 * reach) / side, blur: 0.6 / side };
  }

  /** The sun stands still, so this is done once for a scene, and not for each frame. */
  #castShadows(scene, uniforms) {
    const gl = this.#gl;
    const { framebuffer, side } = this.#shadows;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, side, side);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const part of scene.parts) {
      if (scene.landscape && !overlap(part.bounds, uniforms.shaded)) continue;
      this.#use("shadow", { CUT_OUT: part.cutoff }, { ...uniforms, ...part });
      this.#drawPart(part);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    this.#shadowed = scene;
  }

  #use(name, flags, uniforms) {
    const raised = Object.keys(flags).filter((flag) => flags[flag]);
    kept(this.#programs, `${name} ${raised}`, () => compile(this.#gl, name, raised))(uniforms);
  }

  #drawPart(part, mode = this.#gl.TRIANGLES) {
    const gl = this.#gl;
    gl.bindVertexArray(kept(this.#meshes, part, () => uploadMesh(gl, part)).array);
    if (part.image) gl.bindTexture(gl.TEXTURE_2D, kept(this.#textures, part.image, () => this.#uploadImage(part)));
    gl[part.doubleSided ? "disable" : "enable"](gl.CULL_FACE);
    const { indices, moves } = part;
    const type = indices.BYTES_PER_ELEMENT === 2 ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
    gl.drawElementsInstanced(mode, indices.length, type, 0, moves ? moves.length / 3 : 1);
  }

  #uploadImage({ image, repeats, isSlanting }) {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    const filter = this.isSoftware ? gl.LINEAR_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    const slanting = isSlanting && gl.getExtension("EXT_texture_filter_anisotropic");
    if (slanting) gl.texParameterf(gl.TEXTURE_2D, slanting.TEXTURE_MAX_ANISOTROPY_EXT, 8);
    for (const way of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      gl.texParameteri(gl.TEXTURE_2D, way, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    }
    return texture;
  }

  #keepOnly(parts) {
    const gl = this.#gl;
    const used = new Set(parts.flatMap((part) => [part, part.image]));
    for (const [part, { array, buffers }] of this.#meshes) {
      if (used.has(part)) continue;
      gl.deleteVertexArray(array);
      buffers.forEach((buffer) => gl.deleteBuffer(buffer));
      this.#meshes.delete(part);
    }
    for (const [image, texture] of this.#textures) {
      if (used.has(image)) continue;
      gl.deleteTexture(texture);
      this.#textures.delete(image);
    }
  }
}

function kept(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

function uploadMesh(gl, part) {
  const [array, buffers] = [gl.createVertexArray(), []];
  const upload = (target, values) => {
    buffers.push(gl.createBuffer());
    gl.bindBuffer(target, buffers.at(-1));
    gl.bufferData(target, values, gl.STATIC_DRAW);
  };
  gl.bindVertexArray(array);
  upload(gl.ELEMENT_ARRAY_BUFFER, part.indices);
  NAMES.forEach((name, place) => {
    if (!part[name]) return;
    upload(gl.ARRAY_BUFFER, part[name]);
    gl.enableVertexAttribArray(place);
    gl.vertexAttribPointer(place, ATTRIBUTES[name], name === "tints" ? gl.UNSIGNED_BYTE : gl.FLOAT, name === "tints", 0, 0);
    gl.vertexAttribDivisor(place, place >= NAMES.indexOf("moves"));
  });
  return { array, buffers };
}

/** It stays bound to texture unit 1, and the parts' images take turns on unit 0. */
function shadowMap(gl, side) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.activeTexture(gl.TEXTURE1);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, side, side);
  for (const [name, value] of [
    [gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE],
    [gl.TEXTURE_MIN_FILTER, gl.LINEAR],
    [gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE],
    [gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE],
  ]) {
    gl.texParameteri(gl.TEXTURE_2D, name, value);
  }
  gl.activeTexture(gl.TEXTURE0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return { framebuffer, side };
}

/** Firefox tells it plainly, and warns of the extension that the other browsers need. */
function nameOfRenderer(gl) {
  const name = gl.getParameter(gl.RENDERER);
  const extension = /webkit/i.test(name) && gl.getExtension("WEBGL_debug_renderer_info");
  return extension ? gl.getParameter(extension.UNMASKED_RENDERER_WEBGL) : name;
}
