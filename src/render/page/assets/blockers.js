// What stands between two points: a tree of boxes around the triangles that stop light.

/** Nothing blocks that is within this many metres of either end of a line. */
const CLEARANCE = 0.001;
/** A triangle reaches past its edges by this share of its size, so that nothing slips between two. */
const SEAM = 1e-5;
/** A node is its low corner, the node after all that it holds, its high corner, and its triangle or -1. */
const NODE = 8;

/**
 * @typedef {{start: Vector, way: Vector}} Line `way` is a unit vector.
 * @typedef {{triangle: number, distance: number}} Stop
 */

/**
 * Where a line meets a triangle's plane, the weights of the corners there, and the unit normal.
 * @type {(line: Line, corners: Vector[]) => {distance: number, weights: Vector, normal: Vector}}
 */
function crossing({ start, way }, [a, b, c]) {
  const [ab, ac, offset] = [minus(b, a), minus(c, a), minus(start, a)];
  const [across, turned] = [cross(way, ac), cross(offset, ab)];
  const volume = dot(ab, across);
  const [second, third] = [dot(offset, across) / volume, dot(way, turned) / volume];
  return { distance: dot(ac, turned) / volume, weights: [1 - second - third, second, third], normal: unit(cross(ab, ac)) };
}

class Blockers {
  /** @param {Skin} skin @param {number} rounding How far a corner may be from its true place. */
  constructor(skin, rounding) {
    this.skin = skin;
    this.rounding = rounding;
    const order = new Uint32Array(skin.count).map((_, at) => at).filter((at) => skin.lookOf(at).opacity > 0);
    this.count = Math.max(2 * order.length - 1, 0);
    /** Depth first, so that a search needs no stack. */
    this.nodes = new Float32Array(this.count * NODE);
    const centres = new Float32Array(skin.count * 3).map((_, at) => {
      const first = (at - (at % 3)) * 3 + (at % 3);
      return skin.corners[first] + skin.corners[first + 3] + skin.corners[first + 6];
    });
    if (order.length) this.#grow(0, order, centres);
  }

  /**
   * The share of light that passes along a line, and the nearest place where none does.
   * @param {Line} line @param {number} length
   * @param {number} near So many metres at the line's end are free.
   * @returns {{share: number, stop: ?Stop}}
   */
  passing(line, length, near = 0) {
    const { nodes, skin } = this;
    const [{ start, way }, inverse] = [line, line.way.map((part) => 1 / (part || 1e-30))];
    let [share, end] = [1, length - Math.max(near, CLEARANCE)];
    /** @type {?Stop} */
    let stop = null;
    /** @type {number[]} */
    const panes = [];
    for (let node = 0; node < this.count; ) {
      let [enter, leave] = [0, end];
      for (let axis = 0, at = node * NODE; axis < 3; axis++, at++) {
        const low = (nodes[at] - start[axis]) * inverse[axis];
        const high = (nodes[at + 4] - start[axis]) * inverse[axis];
        enter = Math.max(enter, Math.min(low, high));
        leave = Math.min(leave, Math.max(low, high));
      }
      const triangle = nodes[node * NODE + 7];
      node = enter <= leave ? node + 1 : nodes[node * NODE + 3];
      if (enter > leave || triangle < 0) continue;

      const { distance, weights, normal } = crossing(line, skin.cornersOf(triangle));
      // A line that starts or ends in a triangle's plane does not cross it.
      const height = Math.min(distance, length - distance) * Math.abs(dot(normal, way));
      if (!(distance > CLEARANCE && distance < end && height > this.rounding && Math.min(...weights) > -SEAM)) continue;
      const passing = skin.passing(triangle, weights);
      if (passing === 0) [stop, end] = [{ triangle, distance }, distance];
      // Two triangles of one pane may both hold the point where they join.
      if (passing === 0 || panes.every((other) => Math.abs(other - distance) > CLEARANCE)) share *= passing;
      panes.push(distance);
    }
    return { share, stop };
  }

  /** @param {number} node @param {Uint32Array} order @param {Float32Array} centres */
  #grow(node, order, centres) {
    const { nodes, rounding } = this;
    const { corners } = this.skin;
    const at = node * NODE;
    nodes[at + 3] = node + 2 * order.length - 1;
    nodes[at + 7] = order.length === 1 ? order[0] : -1;
    if (order.length === 1) {
      for (let axis = 0, first = order[0] * 9; axis < 3; axis++, first++) {
        nodes[at + axis] = Math.min(corners[first], corners[first + 3], corners[first + 6]) - rounding;
        nodes[at + 4 + axis] = Math.max(corners[first], corners[first + 3], corners[first + 6]) + rounding;
      }
      return;
    }
    const middle = divide(order, centres);
    const [left, right] = [at + NODE, at + 2 * middle * NODE];
    this.#grow(left / NODE, order.subarray(0, middle), centres);
    this.#grow(right / NODE, order.subarray(middle), centres);
    for (let axis = 0; axis < 3; axis++) {
      nodes[at + axis] = Math.min(nodes[left + axis], nodes[right + axis]);
      nodes[at + 4 + axis] = Math.max(nodes[left + 4 + axis], nodes[right + 4 + axis]);
    }
  }
}

/**
 * Parts triangles at the middle of the longest side of the box around their centres.
 * @type {(order: Uint32Array, centres: Float32Array) => number}
 */
function divide(order, centres) {
  let [widest, span, middle] = [0, -1, 0];
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at < order.length; at++) {
      low = Math.min(low, centres[order[at] * 3 + axis]);
      high = Math.max(high, centres[order[at] * 3 + axis]);
    }
    if (high - low > span) [widest, span, middle] = [axis, high - low, (low + high) / 2];
  }
  let below = 0;
  for (let at = 0; at < order.length; at++) {
    const triangle = order[at];
    if (centres[triangle * 3 + widest] >= middle) continue;
    order[at] = order[below];
    order[below++] = triangle;
  }
  return below % order.length || order.length >> 1;
}
