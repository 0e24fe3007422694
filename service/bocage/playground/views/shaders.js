// Light is worked out at the vertices, in sun and in shade, so that a pixel only has to mix the two.
// That keeps a frame cheap where there is no graphics card.

const HEAD = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
uniform mat4 view, sunView;
uniform vec3 sun, colour, eye, middle;
uniform float swell, shadowTexel, cutoff, radius, square, blur, sight, halfSide;
uniform sampler2D image;
uniform sampler2DShadow shadows;
const vec3 HAZE = vec3(0.79, 0.86, 0.91), ZENITH = vec3(0.3, 0.52, 0.84);
`;

/** With the numbers in each. The last three are of a copy, and not of a vertex. */
export const ATTRIBUTES = { positions: 3, normals: 3, uvs: 2, tints: 4, moves: 3, turns: 4, scales: 3 };

const passed = (way) => `${way} vec3 lit, shaded, fromSun, place, ray;\n${way} vec2 uv, fromMiddle, squares;`;
const FRAGMENT_HEAD = `${passed("in")}\nout vec4 pixel;`;
const VERTEX_HEAD = `${passed("out")}
in vec3 positions, normals, tints, moves, scales;
in vec2 uvs;
in vec4 turns;
vec3 turned(vec3 v) { return v + 2.0 * cross(turns.xyz, cross(turns.xyz, v) + turns.w * v); }
vec3 placed() { return moves + turned(positions * scales); }
`;

// Light comes through a leaf. Wood swells by part of a pixel, so that the thinnest line of an L-system is never lost.
const SURFACE_VERTEX = `

const vec3 SUNLIGHT = vec3(1.22, 1.08, 0.82), SKY = vec3(0.56, 0.63, 0.72), BOUNCE = vec3(0.34, 0.33, 0.25);

vec3 onScreen(vec3 light) {
  return pow(light * colour * tints, vec3(1.0 / 2.2));
}

void main() {
  vec3 normal = turned(normals);
  place = placed();
#if defined(DOUBLE_SIDED) && !defined(CUT_OUT)
  normal = faceforward(normal, place - eye, normal);
#endif
  float facing = dot(normal, sun);
#ifdef DOUBLE_SIDED
  facing = 0.42 + 0.62 * facing;
#endif
  vec3 ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y);
  shaded = onScreen(ambient + 0.1 * SUNLIGHT * max(facing, 0.0));
  lit = onScreen(ambient + SUNLIGHT * max(facing, 0.0));
  fromSun = (sunView * vec4(place + (normal + sun) * shadowTexel * 1.5, 1)).xyz * 0.5 + 0.5;
  uv = uvs;
  gl_Position = view * vec4(place + normal * swell * distance(eye, place), 1);
}`;

// In a landscape, shadows are cast only nearby, water mirrors the sky, and haze hides the distance and the map's edges.
const SURFACE_FRAGMENT = `
void main() {
  vec4 paint = vec4(1);
#ifdef TEXTURED
  paint = texture(image, uv);
#endif
#ifdef CUT_OUT
  if (paint.a < cutoff) discard;
#endif
  float sunny = max(textureLod(shadows, fromSun, 0.0), smoothstep(0.49, 0.5, length(fromSun - 0.5)));
  vec3 seen = paint.rgb * mix(shaded, lit, sunny);
#ifdef LANDSCAPE
  float far = distance(place, eye);
#ifdef WATER
  seen = mix(seen * 0.7, HAZE * vec3(0.85, 0.93, 1), pow(1.0 - abs(eye.y - place.y) / far, 5.0));
#endif
  vec2 inside = halfSide - abs(place.xz);
  seen = mix(HAZE, seen, max(1.0 - pow(far / sight, 1.3), 0.0) * smoothstep(0.0, 90.0, min(inside.x, inside.y)));
#endif
  pixel = vec4(seen, 1);
}`;

const SKY_VERTEX = `
void main() {
  gl_Position = vec4(positions.zx * 2.0, 0.99999, 1);
  ray = inverse(mat3(view[0].xyw, view[1].xyw, view[2].xyw)) * gl_Position.xyw;
}`;

const SKY_FRAGMENT = `
void main() {
  float up = max(normalize(ray).y, 0.0), cloud = 0.0;
  vec2 at = normalize(ray).xz / (up + 0.12);
  for (float size = 1.0; size > 0.03; size *= 0.55) {
    cloud += size * sin(at.x + sin(at.y)) * cos(at.y);
    at = mat2(1.5, 1.1, -1.1, 1.5) * at + 2.0;
  }
  pixel = vec4(mix(mix(HAZE, ZENITH, 1.0 - exp(-4.0 * up)), vec3(0.98), smoothstep(0.1, 0.9, cloud) * min(9.0 * up, 0.9)), 1);
}`;

const SHADOW_VERTEX = `
void main() {
  uv = uvs;
  gl_Position = sunView * vec4(placed(), 1);
}`;

const SHADOW_FRAGMENT = `
void main() {
#ifdef CUT_OUT
  if (texture(image, uv).a < cutoff) discard;
#endif
  pixel = vec4(0);
}`;

const GROUND_VERTEX = `
void main() {
  place = middle + positions * radius;
  fromSun = (sunView * vec4(place, 1)).xyz * 0.5 + 0.5;
  fromMiddle = positions.xz;
  squares = place.xz / square;
  gl_Position = view * vec4(place, 1);
}`;

const GROUND_FRAGMENT = `
void main() {
  vec3 at = vec3(fromSun.xy, min(fromSun.z, 0.999)), aside = vec3(blur, blur, 0);
  float sunny = (textureLod(shadows, at + aside, 0.0) + textureLod(shadows, at - aside, 0.0)) / 2.0;
  vec2 step = fwidth(squares), gap = abs(fract(squares + 0.5) - 0.5) / step;
  float line = max(1.0 - min(gap.x, gap.y), 0.0) * max(1.0 - 4.0 * max(step.x, step.y), 0.0);
  float alpha = 1.0 - smoothstep(0.3, 1.0, dot(fromMiddle, fromMiddle));
  pixel = vec4((colour + 0.08 * line) * mix(vec3(0.6, 0.66, 0.7), vec3(1), sunny), 1) * alpha;
}`;

const WIRE_VERTEX = `
void main() {
  gl_Position = view * vec4(mix(positions, eye, 0.002), 1);
}`;

const WIRE_FRAGMENT = `
void main() {
  pixel = vec4(0.02, 0.03, 0.02, 0.4);
}`;

const SOURCES = {
  surface: [SURFACE_VERTEX, SURFACE_FRAGMENT],
  shadow: [SHADOW_VERTEX, SHADOW_FRAGMENT],
  ground: [GROUND_VERTEX, GROUND_FRAGMENT],
  sky: [SKY_VERTEX, SKY_FRAGMENT],
  wire: [WIRE_VERTEX, WIRE_FRAGMENT],
};

/** Returns a function that puts the program in use, with those of the given uniforms that it has. */
export function compile(gl, name, flags) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, number) => {
    const shader = gl.createShader(stage);
    const defines = flags.map((flag) => `#define ${flag}\n`).join("");
    gl.shaderSource(shader, HEAD + defines + (number ? FRAGMENT_HEAD : VERTEX_HEAD) + SOURCES[name][number]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  Object.keys(ATTRIBUTES).forEach((attribute, place) => gl.bindAttribLocation(program, place, attribute));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(`The ${name} shader did not link: ${gl.getProgramInfoLog(program)}`);
  }
  const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, number) => {
    const { name, type } = gl.getActiveUniform(program, number);
    return { name, type, place: gl.getUniformLocation(program, name) };
  });
  return (values) => {
    gl.useProgram(program);
    for (const { name, type, place } of uniforms) {
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, values[name]);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, values[name]);
      else if (type === gl.FLOAT) gl.uniform1f(place, values[name]);
      else gl.uniform1i(place, type === gl.SAMPLER_2D_SHADOW ? 1 : 0);
    }
  };
}
