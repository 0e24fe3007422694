// Light is worked out at the vertices, in sun and in shade, so that a pixel only has to mix the two.
// That keeps a frame cheap where there is no graphics card.

const HEAD = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
`;

export const ATTRIBUTES = ["positions", "normals", "uvs", "tints"];

const SURFACE_VERTEX = `
uniform mat4 view, sunView;
uniform vec3 sun, colour, eye;
uniform float swell, shadowTexel;
in vec3 positions, normals, tints;
in vec2 uvs;
out vec3 lit, shaded, fromSun;
out vec2 uv;

const vec3 SUNLIGHT = vec3(1.22, 1.08, 0.82), SKY = vec3(0.56, 0.63, 0.72), BOUNCE = vec3(0.34, 0.33, 0.25);

vec3 onScreen(vec3 light) {
  return pow(light * colour * tints, vec3(1.0 / 2.2));
}

void main() {
  vec3 normal = normals;
#if defined(DOUBLE_SIDED) && !defined(CUT_OUT)
  normal = faceforward(normal, positions - eye, normal);
#endif
  float facing = dot(normal, sun);
#ifdef DOUBLE_SIDED
  facing = 0.42 + 0.62 * facing;  // Light comes through a leaf.
#endif
  vec3 ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y);
  shaded = onScreen(ambient + 0.1 * SUNLIGHT * max(facing, 0.0));
  lit = onScreen(ambient + SUNLIGHT * max(facing, 0.0));
  fromSun = (sunView * vec4(positions + (normal + sun) * shadowTexel * 1.5, 1)).xyz * 0.5 + 0.5;
  uv = uvs;
  // Wood swells by part of a pixel, so that the thinnest line of an L-system is never lost.
  gl_Position = view * vec4(positions + normal * swell * distance(eye, positions), 1);
}`;

const SURFACE_FRAGMENT = `
uniform sampler2D image;
uniform sampler2DShadow shadows;
uniform float cutoff;
in vec3 lit, shaded, fromSun;
in vec2 uv;
out vec4 pixel;

void main() {
  vec4 paint = vec4(1);
#ifdef TEXTURED
  paint = texture(image, uv);
#endif
#ifdef CUT_OUT
  if (paint.a < cutoff) discard;
#endif
  pixel = vec4(paint.rgb * mix(shaded, lit, textureLod(shadows, fromSun, 0.0)), 1);
}`;

const SHADOW_VERTEX = `
uniform mat4 sunView;
in vec3 positions;
in vec2 uvs;
out vec2 uv;

void main() {
  uv = uvs;
  gl_Position = sunView * vec4(positions, 1);
}`;

const SHADOW_FRAGMENT = `
uniform sampler2D image;
uniform float cutoff;
in vec2 uv;

void main() {
#ifdef CUT_OUT
  if (texture(image, uv).a < cutoff) discard;
#endif
}`;

const GROUND_VERTEX = `
uniform mat4 view, sunView;
uniform vec3 middle;
uniform float radius, square;
in vec3 positions;
out vec3 fromSun;
out vec2 fromMiddle, squares;

void main() {
  vec4 place = vec4(middle + positions * radius, 1);
  fromSun = (sunView * place).xyz * 0.5 + 0.5;
  fromMiddle = positions.xz;
  squares = place.xz / square;
  gl_Position = view * place;
}`;

const GROUND_FRAGMENT = `
uniform sampler2DShadow shadows;
uniform vec3 colour;
uniform float blur;
in vec3 fromSun;
in vec2 fromMiddle, squares;
out vec4 pixel;

void main() {
  vec3 at = vec3(fromSun.xy, min(fromSun.z, 0.999)), aside = vec3(blur, blur, 0);
  float sunny = (textureLod(shadows, at + aside, 0.0) + textureLod(shadows, at - aside, 0.0)) / 2.0;
  vec2 step = fwidth(squares), gap = abs(fract(squares + 0.5) - 0.5) / step;
  float line = max(1.0 - min(gap.x, gap.y), 0.0) * max(1.0 - 4.0 * max(step.x, step.y), 0.0);
  float alpha = 1.0 - smoothstep(0.3, 1.0, dot(fromMiddle, fromMiddle));
  pixel = vec4((colour + 0.08 * line) * mix(vec3(0.6, 0.66, 0.7), vec3(1), sunny), 1) * alpha;
}`;

const WIRE_VERTEX = `
uniform mat4 view;
uniform vec3 eye;
in vec3 positions;

void main() {
  gl_Position = view * vec4(mix(positions, eye, 0.002), 1);
}`;

const WIRE_FRAGMENT = `
out vec4 pixel;

void main() {
  pixel = vec4(0.02, 0.03, 0.02, 0.4);
}`;

const SOURCES = {
  surface: [SURFACE_VERTEX, SURFACE_FRAGMENT],
  shadow: [SHADOW_VERTEX, SHADOW_FRAGMENT],
  ground: [GROUND_VERTEX, GROUND_FRAGMENT],
  wire: [WIRE_VERTEX, WIRE_FRAGMENT],
};

/** Returns a function that puts the program in use, with those of the given uniforms that it has. */
export function compile(gl, name, flags) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, number) => {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, HEAD + flags.map((flag) => `#define ${flag}\n`).join("") + SOURCES[name][number]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  ATTRIBUTES.forEach((attribute, place) => gl.bindAttribLocation(program, place, attribute));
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
