// The scene as `data.rs` writes it. Scope, overrides and reach are only looked up.

/**
 * @typedef {{axes: Vector[], halfWidths: number[], rates: number[], fade: ?number[]}} Beam
 * @typedef {{law: "reciprocal", factors: Vector, windowed: boolean} | {law: "linear"}} Falloff
 * @typedef {{kind: "ball", position: Vector, radius: number, falloff: Falloff, beam: ?Beam}} Ball
 * @typedef {{kind: "infinite", direction: Vector, factor: number}} Infinite
 * @typedef {{id: string, class: string, label: ?string}} Named
 * @typedef {Named & {
 *   via: string[], state: "on" | "off" | "invalid", assumed: boolean, cause: ?string,
 *   switch: ?string, branch: number, fields: [string, string][], zone: Ball | Infinite | null,
 *   colours: {ambient: Vector, diffuse: Vector, specular: Vector},
 * }} Light
 * @typedef {Named & {parent: ?number, scope: ?number}} Branch
 * @typedef {{reason: string, by?: ?number, branch?: number}} Verdict
 * @typedef {{row?: number, light?: number, branch?: number}} Place Exactly one of the three.
 * @typedef {{rule: string, severity: string, message: string, mend: string, place: ?Place}} Finding
 * @typedef {{light: number, factor: number}} Pair
 * @typedef {{
 *   file: string, frame: ?string, geographic: boolean, origin: Vector, axes: number[],
 *   bounds: Vector[], warnings: string[], gaps: string[],
 *   geometry: {corners: string, rows: string}[],
 *   rows: {
 *     ids: string[], classNames: string[], classes: string, branches: string, colours: string,
 *     pairEnds: string, pairLights: string, pairFactors: string,
 *   },
 *   branches: Branch[], scopes: number[][][], verdicts: Verdict[], lights: Light[],
 *   findings: Finding[], findingCount: number,
 * }} Data
 */

/** @type {(base64: string) => ArrayBuffer} */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/** @type {(light: Light) => ?Ball} */
const ballOf = ({ zone }) => (zone?.kind === "ball" ? zone : null);

/** What a light adds for each unit of its factor. @type {(light: Light) => Vector} */
const shineOf = ({ colours }) => along(colours.ambient, colours.diffuse, 1);

class Scene {
  /** @param {Data} data */
  constructor(data) {
    const { rows } = data;
    this.data = data;
    this.lights = data.lights;
    this.axes = [0, 3, 6].map((at) => data.axes.slice(at, at + 3));
    this.size = between(data.bounds[0], data.bounds[1]) || 1;
    /** Points, segments and triangles; `order` is the number of corners of each. */
    this.geometry = data.geometry.map((kind, index) => ({
      order: index + 1,
      corners: new Float32Array(unpack(kind.corners)),
      rows: new Uint32Array(unpack(kind.rows)),
    }));
    this.rowCount = rows.ids.length;
    this.classes = new Uint8Array(unpack(rows.classes));
    this.branches = new Uint32Array(unpack(rows.branches));
    this.colours = new Uint8Array(unpack(rows.colours));
    this.pairEnds = new Uint32Array(unpack(rows.pairEnds));
    this.pairLights = new Uint32Array(unpack(rows.pairLights));
    this.pairFactors = new Float32Array(unpack(rows.pairFactors));
    this.unlit = this.rowsWhere((row) => this.lightsOf(row).length === 0);
  }

  /** A point in the scene's metres, in the view's. @param {Vector} point */
  toView(point) {
    return intoAxes(this.axes, minus(point, this.data.origin));
  }

  /** The inverse of `toView`. @param {Vector} point */
  fromView(point) {
    return fromAxes(this.data.origin, this.axes, point);
  }

  /** @param {number} row @returns {Named} */
  primitive(row) {
    const { ids, classNames } = this.data.rows;
    const { label } = this.data.branches[this.branches[row]];
    return { id: ids[row], class: classNames[this.classes[row]], label };
  }

  /** The branches from the root down to this one. @param {number} last */
  pathTo(last) {
    const path = [];
    for (let at = /** @type {?number} */ (last); at !== null; at = this.data.branches[at].parent) {
      path.push(at);
    }
    return path.reverse();
  }

  /** The lights in effect and in range, brightest first. @param {number} row @returns {Pair[]} */
  pairsOf(row) {
    const pairs = [];
    for (let at = this.pairEnds[row - 1] ?? 0; at < this.pairEnds[row]; at++) {
      pairs.push({ light: this.pairLights[at], factor: this.pairFactors[at] });
    }
    return pairs;
  }

  /** The lights that affect a row. @param {number} row */
  lightsOf(row) {
    return this.pairsOf(row).filter(({ factor }) => factor >= 0);
  }

  /** Each light's reason for a row, as `--explain` names it. @param {number} row @returns {Verdict[]} */
  reasonsFor(row) {
    const { branches, scopes, verdicts } = this.data;
    const runs = scopes[/** @type {number} */ (branches[this.branches[row]].scope)];
    const factors = new Map(this.pairsOf(row).map(({ light, factor }) => [light, factor]));
    const standings = runs.flatMap(([count, verdict]) => Array(count).fill(verdicts[verdict]));
    return this.lights.map(({ state }, light) => {
      if (state !== "on") return { reason: state };
      if (standings[light].reason !== "in-effect") return standings[light];
      const factor = factors.get(light);
      if (factor === undefined) return { reason: "out-of-range" };
      return { reason: factor < 0 ? "outside-cone" : "affects" };
    });
  }

  /** @param {(row: number) => boolean} test */
  rowsWhere(test) {
    const rows = [];
    for (let row = 0; row < this.rowCount; row++) if (test(row)) rows.push(row);
    return rows;
  }

  /** The row itself, what a light affects, or what is below a branch. @param {Place} place */
  rowsOf({ row, light, branch }) {
    if (row !== undefined) return [row];
    if (light !== undefined) {
      return this.rowsWhere((at) => this.lightsOf(at).some((pair) => pair.light === light));
    }
    // A parent comes before its children.
    const below = new Set([branch]);
    this.data.branches.forEach(({ parent }, at) => below.has(parent ?? -1) && below.add(at));
    return this.rowsWhere((at) => below.has(this.branches[at]));
  }

  /** The corners of each simplex of some rows, or of all. @param {number[]} [wanted] */
  *simplices(wanted) {
    const set = wanted && new Set(wanted);
    for (const { order, corners, rows } of this.geometry) {
      for (let simplex = 0; simplex < rows.length; simplex++) {
        if (set && !set.has(rows[simplex])) continue;
        const points = [];
        for (let at = simplex * order * 3; points.length < order; at += 3) {
          points.push([corners[at], corners[at + 1], corners[at + 2]]);
        }
        yield points;
      }
    }
  }

  /** @param {number[]} [rows] */
  *corners(rows) {
    for (const simplex of this.simplices(rows)) yield* simplex;
  }

  /** The mean of a row's corners. @param {number} row */
  centreOf(row) {
    const corners = [...this.corners([row])];
    return corners.reduce((sum, corner) => along(sum, corner, 1 / corners.length), [0, 0, 0]);
  }

  /** Within a factor of 2. */
  longestEdge() {
    let longest = 0;
    for (const [first, ...others] of this.simplices()) {
      for (const other of others) longest = Math.max(longest, between(first, other));
    }
    return longest;
  }

  /** How far a point is outside the box around the geometry. @param {Vector} point */
  gapTo(point) {
    const [low, high] = this.data.bounds;
    return between(point, point.map((part, axis) => clamp(part, low[axis], high[axis])));
  }

  /** What the opening view holds: the geometry, and the lights that stand near it. */
  *extent() {
    yield* this.corners();
    for (const ball of this.lights.map(ballOf)) {
      if (ball && this.gapTo(ball.position) < this.size / 2) yield ball.position;
    }
  }

  /** The exposure that brings all but the brightest few lit rows within range. */
  exposure() {
    // Light that falls everywhere counts more, so that it stays a middle tone and pools show on it.
    const strengths = this.lights.map((light) => Math.max(...shineOf(light)) * (ballOf(light) ? 1 : 3));
    const peaks = new Float32Array(this.rowCount)
      .map((_, row) => this.lightsOf(row).reduce((sum, it) => sum + it.factor * strengths[it.light], 0))
      .filter((peak) => peak > 0)
      .sort();
    return 1 / (peaks[Math.floor(peaks.length * 0.8)] ?? 1);
  }
}

