// The shaders, and the tables that they read. `factorAt` is the twin of `Emitter::factor_at`.

/** A table is a texture of this width, read row by row. */
const TABLE_WIDTH = 4096;
const TEXELS_PER_LIGHT = 7;
const MODES = ["colour", "light", "count"];

/** Red, green and blue from 0 to 255, for the shaders and the legend alike. */
const PALETTE = {
  background: [7, 9, 13],
  selected: [92, 208, 255],
  unlit: [236, 72, 153],
  /** For 0, 1, 2, 3 to 4, 5 to 8, 9 to 16 and more lights. */
  counts: [[38, 43, 56], [62, 74, 137], [44, 123, 152], [40, 168, 132], [122, 209, 81], [253, 231, 37], [255, 250, 225]],
};
const COUNT_NAMES = ["no light", "1", "2", "3–4", "5–8", "9–16", "17 or more"];

/** A light's texels, in the order in which `factorAt` reads them. @type {(light: Light) => number[]} */
function lightTexels(light) {
  const { zone } = light;
  if (!zone) return [];
  if (zone.kind === "infinite") return [...shineOf(light), 0, zone.factor, 0, 0, -1];
  const { falloff, beam } = zone;
  const [law, factors] = falloff.law === "linear" ? [2, [0, 0, 0]] : [+falloff.windowed, falloff.factors];
  const texels = [...shineOf(light), law, ...zone.position, zone.radius, ...factors];
  if (!beam) return texels;
  const { axes, fade, halfWidths } = beam;
  const limits = isNarrow(beam) ? halfWidths.map(Math.tan) : halfWidths;
  const dropOff = fade ? [Math.cos(fade[0]), Math.cos(fade[1]), fade[2]] : beam.rates;
  const cone = isNarrow(beam) ? 1 : 2;
  return [...texels, cone, ...axes[0], limits[0], ...axes[1], limits[1], ...axes[2], fade ? 1 : 0, ...dropOff];
}

/** @type {(beam: Beam) => boolean} */
const isNarrow = (beam) => Math.max(...beam.halfWidths) < Math.PI / 2;

/** @type {(colour: Vector) => string} */
const glslColour = (colour) => `(vec3(${colour}) / 255.0)`;

const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;

ivec2 cell(uint index) { return ivec2(index % ${TABLE_WIDTH}u, index / ${TABLE_WIDTH}u); }
`;

const VERTEX_SHADER = `${PRELUDE}
layout(location = 0) in vec3 corner;
layout(location = 1) in uint cornerRow;
uniform vec3 target;
uniform mat3 axes;
uniform vec2 lens;
uniform float range, near, pointSize;
out vec3 position, seen;
flat out uint row;
invariant gl_Position;

void main() {
  position = corner;
  row = cornerRow;
  seen = (corner - target) * axes - vec3(0, 0, range);
  // There is no far plane, and a constant z is not rounded away at the far corners of a large polygon.
  gl_Position = vec4(seen.xy * lens, -near, -seen.z);
  gl_PointSize = pointSize;
}`;

const DEPTH_SHADER = `${PRELUDE}
void main() {}`;

const PICK_SHADER = `${PRELUDE}
in vec3 seen;
flat in uint row;
uniform int order;
out uvec4 hit;

void main() { hit = uvec4(order, row, floatBitsToUint(-seen.z), 0); }`;

const LIGHT_SHADER = `${PRELUDE}
in vec3 position, seen;
flat in uint row;
uniform sampler2D lights;
uniform usampler2D rows; // The start and end of its pairs, its colour, and whether it is marked.
uniform usampler2D pairs;
uniform int mode, order;
uniform float exposure, stripeWidth, tint;
uniform bool highlightUnlit, hasLights;
out vec4 pixel;

const int COLOUR = ${MODES.indexOf("colour")}, COUNT = ${MODES.indexOf("count")};
const vec3 COUNTS[] = vec3[](${PALETTE.counts.map(glslColour)});
const float MISS = -1.0;

vec4 texel(uint light, uint part) { return texelFetch(lights, cell(light * ${TEXELS_PER_LIGHT}u + part), 0); }

// GLSL leaves atan(0, 0) undefined.
float angle(float y, float x) { return y == 0.0 && x == 0.0 ? 0.0 : atan(y, x); }

bool inCone(vec3 own, vec2 limits, bool isNarrow) {
  if (isNarrow) return length(own.xy / limits) <= own.z;
  float across = length(own.xy);
  vec2 bearing = across > 0.0 ? own.xy / across : limits.x < limits.y ? vec2(0, 1) : vec2(1, 0);
  return length(bearing * angle(across, own.z) / limits) <= 1.00001;
}

float fade(float cosine, float inner, float outer, float exponent) {
  if (cosine >= inner) return 1.0;
  return pow(max((cosine - outer) / max(inner - outer, 1e-7), 1e-30), exponent);
}

float factorAt(uint light, float law) {
  vec4 ball = texel(light, 1u);
  if (ball.w < 0.0) return ball.x; // An Infinite Light.
  vec3 offset = position - ball.xyz;
  if (length(offset) > ball.w) return MISS;

  vec4 factors = texel(light, 2u);
  float d = max(length(offset), 0.001), share = min(d / ball.w, 1.0), cone = factors.w;
  float attenuation = law == 2.0 ? 1.0 - share : 1.0 / dot(factors.xyz, vec3(1, d, d * d));
  if (law == 1.0) attenuation *= 1.0 - pow(share, 4.0);
  if (cone == 0.0) return attenuation;

  vec4 x = texel(light, 3u), y = texel(light, 4u), z = texel(light, 5u), dropOff = texel(light, 6u);
  vec3 own = offset * mat3(x.xyz, y.xyz, z.xyz);
  if (!inCone(own, vec2(x.w, y.w), cone == 1.0)) return MISS;
  if (z.w == 1.0) return attenuation * fade(own.z / d, dropOff.x, dropOff.y, dropOff.z);
  vec2 angles = vec2(angle(own.x, own.z), angle(own.y, length(own.xz)));
  vec2 kept = max(1.0 - abs(angles) * dropOff.xy, 0.0);
  return attenuation * kept.x * kept.y;
}

// From 0 to 1, under a lamp over the viewer's left shoulder.
float facing() {
  vec3 normal = cross(normalize(dFdx(seen)), normalize(dFdy(seen)));
  if (order < 3) return 1.0;
  return 0.5 + 0.5 * dot(normalize(normal), normalize(vec3(-0.55, 0.7, 0.45)));
}

vec3 litColour(vec3 colour, vec3 light, float shade) {
  // Even a black surface shows a little of its light.
  vec3 surface = mix(colour, vec3(1), 0.12);
  if (!hasLights) return exposure * pow(surface, vec3(0.7)) * mix(0.2, 1.15, shade);
  vec3 night = (vec3(0.045, 0.06, 0.095) + colour * vec3(0.19, 0.21, 0.26)) * mix(0.35, 1.15, shade);
  vec3 lit = 2.6 * light * surface * mix(0.3, 1.1, shade);
  // Bright light rolls off, mostly by its strongest part so that it keeps its hue.
  float peak = max(max(lit.r, lit.g), max(lit.b, 1e-6));
  lit = mix(lit / peak * (1.0 - exp(-peak)), 1.0 - exp(-lit), 0.4);
  return mix(night, vec3(1), pow(lit, vec3(0.9)));
}

void main() {
  float shade = facing();
  uvec4 own = texelFetch(rows, cell(row), 0);
  vec3 sum = vec3(0);
  float count = 0.0;
  for (uint pair = own.x; pair < own.y; pair++) {
    uint light = texelFetch(pairs, cell(pair), 0).x;
    vec4 shine = texel(light, 0u);
    float factor = factorAt(light, shine.w);
    if (factor == MISS) continue;
    sum += factor * shine.rgb;
    count++;
  }

  vec3 colour = max(exposure * sum, 0.0);
  if (mode == COLOUR) colour = litColour(vec3(uvec3(own.z) >> uvec3(0, 8, 16) & 255u) / 255.0, colour, shade);
  if (mode == COUNT) {
    int band = count == 0.0 ? 0 : 1 + int(ceil(log2(count) - 0.01));
    colour = COUNTS[min(band, COUNTS.length() - 1)] * mix(0.65, 1.05, shade);
  }
  colour = min(colour, 1.0);
  if (highlightUnlit && own.x == own.y) {
    float stripe = step(0.5, fract((gl_FragCoord.x + gl_FragCoord.y) / stripeWidth));
    colour = mix(colour, ${glslColour(PALETTE.unlit)} * mix(0.4, 1.0, shade), 0.45 + 0.12 * stripe);
  }
  if (own.w == 1u) colour = mix(colour, ${glslColour(PALETTE.selected)}, tint);
  pixel = vec4(colour, 1);
}`;

