// The shaders that every pass shares, and those that need no light.

/** @type {(colour: Vector) => string} */
const glslColour = (colour) => `(vec3(${colour}) / 255.0)`;

const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
uniform sampler2D triangles;
uniform int order;

ivec2 cell(uint index) { return ivec2(index % ${TABLE_WIDTH}u, index / ${TABLE_WIDTH}u); }

mat4 triangleAt(uint index) {
  mat4 parts;
  for (uint part = 0u; part < 4u; part++) parts[part] = texelFetch(triangles, cell(4u * index + part), 0);
  return parts;
}

mat3x2 uvsOf(mat4 triangle) { return mat3x2(triangle[1].w, triangle[2].w, triangle[3]); }
`;

const VERTEX_SHADER = `${PRELUDE}
layout(location = 0) in vec3 corner;
layout(location = 1) in uint cornerRow;
uniform vec3 target;
uniform mat3 axes;
uniform vec2 lens;
uniform float range, near, pointSize;
out vec3 position, seen;
out vec2 uv;
flat out uint row, look;
flat out vec3 normal;
invariant gl_Position;

void main() {
  position = corner;
  row = cornerRow;
  mat4 triangle = order == 3 ? triangleAt(uint(gl_VertexID / 3)) : mat4(0);
  look = uint(triangle[0].w);
  uv = uvsOf(triangle)[gl_VertexID % 3];
  // It is that of the side that is seen. Points and lines face up.
  vec3 front = cross(triangle[1].xyz - triangle[0].xyz, triangle[2].xyz - triangle[0].xyz);
  normal = order == 3 ? faceforward(normalize(front), corner - target - axes[2] * range, front) : vec3(0, 0, 1);
  seen = (corner - target) * axes - vec3(0, 0, range);
  // There is no far plane, and a constant z is not rounded away at the far corners of a large polygon.
  gl_Position = vec4(seen.xy * lens, -near, -seen.z);
  gl_PointSize = pointSize;
}`;

/** What every fragment shader starts with. */
const SURFACE = `${PRELUDE}
in vec3 position, seen;
in vec2 uv;
flat in uint row, look;
flat in vec3 normal;
uniform sampler2D looks, texels;
uniform usampler2D rows;
uniform float ceiling, stripeWidth;

// A look's tint and opacity, and then the start, width, height and flags of its picture.
vec4 paintOf(uint index) { return texelFetch(looks, cell(2u * index), 0); }
uvec4 pictureOf(uint index) { return uvec4(texelFetch(looks, cell(2u * index + 1u), 0)); }

vec4 texelOf(uvec4 picture, vec2 at, int halvings) {
  for (int level = 0; level < halvings && picture.y * picture.z > 1u; level++) {
    picture.xyz = uvec3(picture.x + picture.y * picture.z, max(picture.yz >> 1, 1u));
  }
  vec2 size = vec2(picture.yz);
  uvec2 texel = uvec2(clamp(mix(at, fract(at), bvec2(picture.w & 1u, picture.w & 2u)) * size, vec2(0), size - 1.0));
  vec4 found = texelFetch(texels, cell(picture.x + texel.y * picture.y + texel.x), 0);
  return (picture.w & 4u) == 0u ? vec4(found.rgb, 1) : found;
}

// Its textured colour, or the one that is given. What is cut away, or is a hole, is discarded.
vec3 surface(vec3 plain) {
  uvec4 picture = order == 3 ? pictureOf(look) : uvec4(0);
  float footprint = sqrt(length(dFdx(uv) * vec2(picture.yz)) * length(dFdy(uv) * vec2(picture.yz)));
  vec4 texel = picture.y == 0u ? vec4(1) : texelOf(picture, uv, int(log2(max(footprint, 1.0)) + 0.5));
  if (position.z > ceiling || texel.a < 0.4) discard;
  return picture.y == 0u ? plain : texel.rgb * paintOf(look).rgb;
}

float stripe(float slope) { return fract((gl_FragCoord.x + slope * gl_FragCoord.y) / stripeWidth); }
`;

const DEPTH_SHADER = `${SURFACE}
void main() { surface(vec3(0)); }`;

const PICK_SHADER = `${SURFACE}
out uvec4 hit;

void main() {
  surface(vec3(0));
  hit = uvec4(order, row, floatBitsToUint(-seen.z), 0);
}`;

/** Hatches the unlit rows that are behind something. */
const HIDDEN_SHADER = `${SURFACE}
out vec4 pixel;

void main() {
  uvec4 own = texelFetch(rows, cell(row), 0);
  if (own.x < own.y || position.z > ceiling || order == 3 && stripe(-1.0) > 0.25) discard;
  pixel = vec4(${glslColour(PALETTE.unlit)}, 1);
}`;
