// How each triangle looks and how much light it stops. `passing` has a twin in the shaders.

/**
 * @typedef {{
 *   opacity: number, texture: ?number, tint: Vector, repeats: boolean[], hasHoles: boolean,
 * }} Look `opacity` is 0 for what casts no shadow.
 * @typedef {{width: number, height: number, texels: Uint8Array}} Picture RGBA, from the bottom up.
 */

class Skin {
  /** @param {Data} data @param {Float32Array} drawn The corners of the triangles that are drawn. */
  constructor({ skin, textures }, drawn) {
    const screens = new Float32Array(unpack(skin.screens));
    /** Those that are drawn, and then the screens, which only cast shadows. */
    this.corners = screens.length ? new Float32Array(drawn.length + screens.length) : drawn;
    if (screens.length) [drawn, screens].forEach((part, at) => this.corners.set(part, at * drawn.length));
    this.count = this.corners.length / 9;
    this.looks = skin.looks;
    this.lookIndices = new Uint32Array(unpack(skin.lookIndices));
    /** Empty if nothing has a texture. */
    this.uvs = new Float32Array(unpack(skin.uvs));
    /** @type {Picture[]} */
    this.pictures = textures.map((it) => ({ ...it, texels: new Uint8Array(unpack(it.texels)) }));
  }

  /** @param {number} triangle @returns {Vector[]} */
  cornersOf(triangle) {
    return [0, 3, 6].map((at) => [...this.corners.subarray(triangle * 9 + at, triangle * 9 + at + 3)]);
  }

  /** @param {number} triangle */
  lookOf(triangle) {
    return this.looks[this.lookIndices[triangle]];
  }

  /** The share of light that passes. @param {number} triangle @param {Vector} weights Of its corners. */
  passing(triangle, weights) {
    const { opacity, texture, repeats, hasHoles } = this.lookOf(triangle);
    if (texture === null || !hasHoles) return 1 - opacity;
    const { width, height, texels } = this.pictures[texture];
    const [x, y] = [width, height].map((size, axis) => {
      const share = dot(weights, [0, 2, 4].map((corner) => this.uvs[triangle * 6 + corner + axis]));
      return clamp(Math.floor((repeats[axis] ? share - Math.floor(share) : share) * size), 0, size - 1);
    });
    return 1 - (opacity * texels[(y * width + x) * 4 + 3]) / 255;
  }
}

/** A picture and its halvings, down to one texel. @type {(picture: Picture) => Picture[]} */
function mipLevels(picture) {
  const { width, height, texels } = picture;
  if (width === 1 && height === 1) return [picture];
  const [across, up] = [width, height].map((size) => Math.max(size >> 1, 1));
  const [right, above] = [width > 1 ? 4 : 0, height > 1 ? 4 * width : 0];
  const halved = new Uint8Array(across * up * 4).map((_, at) => {
    const from = (Math.floor(at / 4 / across) * 2 * width + ((at >> 2) % across) * 2) * 4 + (at % 4);
    return (texels[from] + texels[from + right] + texels[from + above] + texels[from + right + above] + 2) >> 2;
  });
  return [picture, ...mipLevels({ width: across, height: up, texels: halved })];
}
