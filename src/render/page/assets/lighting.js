// The shader that lights a pixel. Its `factorAt` and `passing` are twins of those in the scripts.

const FACTOR = `
uniform sampler2D lights;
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

float factorAt(uint light) {
  vec4 ball = texel(light, 2u);
  if (ball.w < 0.0) return texel(light, 3u).x; // An Infinite Light.
  vec3 offset = position - ball.xyz;
  if (length(offset) > ball.w) return MISS;

  vec4 factors = texel(light, 3u), z = texel(light, 6u);
  float d = max(length(offset), 0.001), share = min(d / ball.w, 1.0), law = factors.w, cone = z.w;
  float attenuation = law == 2.0 ? 1.0 - share : 1.0 / dot(factors.xyz, vec3(1, d, d * d));
  if (law == 1.0) attenuation *= 1.0 - pow(share, 4.0);
  if (cone == 0.0) return attenuation;

  vec4 x = texel(light, 4u), y = texel(light, 5u), dropOff = texel(light, 7u);
  vec3 own = offset * mat3(x.xyz, y.xyz, z.xyz);
  if (!inCone(own, vec2(x.w, y.w), cone == 1.0)) return MISS;
  if (dropOff.w == 1.0) return attenuation * fade(own.z / d, dropOff.x, dropOff.y, dropOff.z);
  vec2 angles = vec2(angle(own.x, own.z), angle(own.y, length(own.xz)));
  vec2 kept = max(1.0 - abs(angles) * dropOff.xy, 0.0);
  return attenuation * kept.x * kept.y;
}`;

const ARRIVING = `
uniform sampler2D nodes;
uniform uint nodeCount;
uniform float rounding;

float through(mat4 triangle, vec3 way, float span, float end) {
  vec3 ab = triangle[1].xyz - triangle[0].xyz, ac = triangle[2].xyz - triangle[0].xyz;
  vec3 offset = position - triangle[0].xyz, across = cross(way, ac), turned = cross(offset, ab);
  vec3 found = vec3(dot(ac, turned), dot(offset, across), dot(way, turned)) / dot(ab, across);
  vec3 weights = vec3(1.0 - found.y - found.z, found.yz);
  float height = min(found.x, span - found.x) * abs(dot(normalize(cross(ab, ac)), way));
  if (!(found.x > ${CLEARANCE} && found.x < end && height > rounding && all(greaterThan(weights, vec3(-${SEAM}))))) return 1.0;
  uvec4 picture = pictureOf(uint(triangle[0].w));
  float alpha = picture.y == 0u ? 1.0 : texelOf(picture, uvsOf(triangle) * weights, 0).a;
  return 1.0 - alpha * paintOf(uint(triangle[0].w)).w;
}

float passing(vec3 way, float span, float near) {
  vec3 inverse = 1.0 / mix(way, vec3(1e-20), equal(way, vec3(0)));
  float share = 1.0, end = span - max(near, ${CLEARANCE});
  for (uint node = 0u; node < nodeCount && share > 0.0;) {
    vec4 low = texelFetch(nodes, cell(2u * node), 0), high = texelFetch(nodes, cell(2u * node + 1u), 0);
    vec3 a = (low.xyz - position) * inverse, b = (high.xyz - position) * inverse, enter = min(a, b), leave = max(a, b);
    bool meets = max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, end));
    if (meets && high.w >= 0.0) share *= through(triangleAt(uint(high.w)), way, span, end);
    node = meets ? node + 1u : uint(low.w);
  }
  return share;
}

// The cosine of a light's fall, times the share of it that passes the blockers.
float arriving(uint light) {
  vec4 ball = texel(light, 2u);
  vec3 way = normalize(ball.w < 0.0 ? -ball.xyz : ball.xyz - position);
  float cosine = dot(way, normal), near = texel(light, 1u).w;
  if (!(cosine > 0.0)) return 0.0;
  return near < 0.0 ? cosine : cosine * passing(way, ball.w < 0.0 ? ${FAR} : distance(ball.xyz, position), near);
}`;

/** @type {(hasShadows: boolean) => string} */
const lightShader = (hasShadows) => `${SURFACE}${FACTOR}
${hasShadows ? ARRIVING : "float arriving(uint light) { return 1.0; }"}
uniform usampler2D lists;
uniform uint rowCount;
uniform vec4 grid;
uniform int mode;
uniform float exposure, tint, levels[${PALETTE.lux.length - 1}];
uniform bool highlightUnlit, hasLights;
out vec4 pixel;

const int ${MODES.map((mode, at) => `${mode.toUpperCase()} = ${at}`)};
const vec3 COUNTS[] = vec3[](${PALETTE.counts.map(glslColour)});
const vec3 BANDS[] = vec3[](${PALETTE.lux.map(glslColour)});

uint listed(uint at) { return texelFetch(lists, cell(at), 0).x; }

bool holds(uvec2 list, uint light) {
  while (list.y - list.x > 1u) {
    uint middle = (list.x + list.y) / 2u;
    if (listed(middle) > light) list.y = middle; else list.x = middle;
  }
  return listed(list.x) == light;
}

// From 0 to 1, under a lamp over the viewer's left shoulder.
float facing() {
  vec3 across = cross(normalize(dFdx(seen)), normalize(dFdy(seen)));
  if (order < 3) return 1.0;
  return 0.5 + 0.5 * dot(normalize(across), normalize(vec3(-0.55, 0.7, 0.45)));
}

vec3 litColour(vec3 colour, vec3 light, float shade) {
  // Even a black surface shows a little of its light.
  vec3 own = mix(colour, vec3(1), 0.12);
  if (!hasLights) return exposure * pow(own, vec3(0.7)) * mix(0.2, 1.15, shade);
  vec3 night = (vec3(0.045, 0.06, 0.095) + colour * vec3(0.19, 0.21, 0.26)) * mix(0.35, 1.15, shade);
  vec3 lit = 2.6 * light * own * mix(0.3, 1.1, shade);
  // Bright light rolls off, mostly by its strongest part so that it keeps its hue.
  float peak = max(max(lit.r, lit.g), max(lit.b, 1e-6));
  lit = mix(lit / peak * (1.0 - exp(-peak)), 1.0 - exp(-lit), 0.4);
  return mix(night, vec3(1), pow(lit, vec3(0.9)));
}

void main() {
  float shade = facing();
  uvec4 own = texelFetch(rows, cell(row), 0);
  vec3 paint = surface(vec3(uvec3(own.z) >> uvec3(0, 8, 16) & 255u) / 255.0);

  // A crowded row tries the lights of its cell and the wide ones, and keeps those that it has.
  bool isCrowded = own.y - own.x > ${LONGEST_LIST}u;
  uvec2 first = own.xy, second = uvec2(0);
  if (isCrowded) {
    uvec2 at = uvec2(clamp((position.xy - grid.xy) / grid.zw * ${GRID_SIDE}.0, 0.0, ${GRID_SIDE - 1}.0));
    first = texelFetch(rows, cell(rowCount + at.y * ${GRID_SIDE}u + at.x), 0).xy;
    second = texelFetch(rows, cell(rowCount + ${GRID_SIDE ** 2}u), 0).xy;
  }
  vec3 sum = vec3(0);
  float count = 0.0, lux = 0.0;
  for (uint at = first.x; at < first.y + second.y - second.x; at++) {
    uint light = listed(at < first.y ? at : at - first.y + second.x);
    float factor = factorAt(light);
    if (factor == MISS || isCrowded && !holds(own.xy, light)) continue;
    vec4 diffuse = texel(light, 0u) * arriving(light);
    sum += factor * (diffuse.rgb + texel(light, 1u).rgb);
    lux += factor * diffuse.w;
    count++;
  }

  vec3 colour = max(exposure * sum, 0.0);
  if (mode == COLOUR || mode == SHADOWS) colour = litColour(paint, colour, shade);
  if (mode == COUNT) {
    int band = count == 0.0 ? 0 : 1 + int(ceil(log2(count) - 0.01));
    colour = COUNTS[min(band, COUNTS.length() - 1)] * mix(0.65, 1.05, shade);
  }
  if (mode == LUX) {
    int band = 0;
    while (band < levels.length() && levels[band] <= lux) band++;
    colour = lux > 0.0 ? BANDS[band] : COUNTS[0] * mix(0.65, 1.05, shade);
  }
  colour = min(colour, 1.0);
  if (highlightUnlit && own.x == own.y) {
    colour = mix(colour, ${glslColour(PALETTE.unlit)} * mix(0.4, 1.0, shade), 0.45 + 0.12 * step(0.5, stripe(1.0)));
  }
  if (own.w == 1u) colour = mix(colour, ${glslColour(PALETTE.selected)}, tint);
  pixel = vec4(colour, 1);
}`;
