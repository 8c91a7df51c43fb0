// The scene as `data.rs` writes it. Scope, overrides and reach are only looked up.

/**
 * @typedef {{axes: Vector[], halfWidths: number[], rates: number[], fade: ?number[]}} Beam
 * @typedef {{law: "reciprocal", factors: Vector, windowed: boolean} | {law: "linear"}} Falloff
 * @typedef {{kind: "ball", position: Vector, radius: number, falloff: Falloff, beam: ?Beam}} Ball
 * @typedef {{kind: "infinite", direction: Vector, factor: number}} Infinite
 * @typedef {{id: string, class: string, label: ?string}} Named
 * @typedef {Named & {via: string[]}} Placed
 * @typedef {Placed & {
 *   state: "on" | "off" | "invalid", assumed: boolean, cause: ?string,
 *   switch: ?string, branch: number, fields: number, position: ?Vector, zone: Ball | Infinite | null,
 *   colours: {ambient: Vector, diffuse: Vector, specular: Vector},
 *   lux: {ambient: number, diffuse: number}, near: ?number,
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
 *   fieldSets: [string, string][][], luxScale: number, fittings: Fitting[],
 *   skin: {
 *     looks: Look[], lookIndices: string, uvs: string,
 *     screens: string, screenOwners: string, ownerNames: string[],
 *   },
 *   textures: {width: number, height: number, texels: string}[],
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

class Scene {
  /** @type {?Blockers} */
  #blockers = null;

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
    /** How far a corner's 32 bits may put it from its true place. */
    this.rounding = 2e-7 * this.size;
    this.skin = new Skin(data, this.geometry[2].corners);
    this.rowCount = rows.ids.length;
    this.classes = new Uint8Array(unpack(rows.classes));
    this.branches = new Uint32Array(unpack(rows.branches));
    this.colours = new Uint8Array(unpack(rows.colours));
    this.pairEnds = new Uint32Array(unpack(rows.pairEnds));
    this.pairLights = new Uint32Array(unpack(rows.pairLights));
    this.pairFactors = new Float32Array(unpack(rows.pairFactors));
    this.unlit = this.rowsWhere((row) => this.lightsOf(row).length === 0);
  }

  /** Made when first needed, since that takes a second or two in the largest pages. */
  get blockers() {
    return (this.#blockers ??= new Blockers(this.skin, this.rounding));
  }

  /** A point in the scene's metres, in the view's. @param {Vector} point */
  toView(point) {
    return intoAxes(this.axes, minus(point, this.data.origin));
  }

  /** The inverse of `toView`. @param {Vector} point */
  fromView(point) {
    return fromAxes(this.data.origin, this.axes, point);
  }

  /** @param {number} row @returns {Placed} */
  primitive(row) {
    const { ids, classNames } = this.data.rows;
    const { label } = this.data.branches[this.branches[row]];
    const path = this.pathTo(this.branches[row]).map((branch) => this.data.branches[branch]);
    const via = path.filter((branch) => branch.class === "Geometry Model Instance").map(({ id }) => id);
    return { id: ids[row], class: classNames[this.classes[row]], label, via };
  }

  /** The name of the primitive that has a triangle of the skin. @param {number} triangle */
  ownerOf(triangle) {
    const [{ rows }, { screenOwners, ownerNames }] = [this.geometry[2], this.data.skin];
    if (triangle >= rows.length) return ownerNames[new Uint32Array(unpack(screenOwners))[triangle - rows.length]];
    const primitive = this.primitive(rows[triangle]);
    return [nameOf(primitive), ...primitive.via.slice(-1)].join(" in ");
  }

  /** What hides a point from an eye, below a cut. @param {Vector} point @param {Vector} eye @param {number} ceiling */
  hider(point, eye, ceiling) {
    const kept = eye[2] > ceiling ? (ceiling - point[2]) / (eye[2] - point[2]) : 1;
    return this.blockers.passing({ start: point, way: unit(minus(eye, point)) }, kept * between(eye, point)).stop;
  }

  /** The place here that is the same as one in another state. @param {Place} place @param {Scene} other @returns {?Place} */
  counterpart({ row, light, branch }, other) {
    /** @type {(count: number, index: number, itemOf: (scene: Scene, at: number) => unknown) => number | undefined} */
    const find = (count, index, itemOf) => {
      const key = String(itemOf(other, index));
      return [index, ...Array(count).keys()].find((at) => at < count && String(itemOf(this, at)) === key);
    };
    /** @type {(scene: Scene, last: number) => string[]} */
    const path = (scene, last) => scene.pathTo(last).map((at) => scene.data.branches[at].id);
    const place = row !== undefined
      ? { row: find(this.rowCount, row, (it, at) => [it.data.rows.ids[at], path(it, it.branches[at])]) }
      : light !== undefined
        ? { light: find(this.lights.length, light, (it, at) => [it.lights[at].id, it.lights[at].via]) }
        : { branch: find(this.data.branches.length, branch ?? 0, path) };
    return Object.values(place)[0] === undefined ? null : place;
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

  /** Each light's state if it is not on, or else its standing in a row's scope. @param {number} row @returns {Verdict[]} */
  standingsFor(row) {
    const { branches, scopes, verdicts } = this.data;
    const runs = scopes[/** @type {number} */ (branches[this.branches[row]].scope)];
    const standings = runs.flatMap(([count, verdict]) => Array(count).fill(verdicts[verdict]));
    return this.lights.map(({ state }, light) => (state === "on" ? standings[light] : { reason: state }));
  }

  /** Each light's reason for a row, as `--explain` names it. @param {number} row @returns {Miss[]} */
  reasonsFor(row) {
    const factors = new Map(this.pairsOf(row).map(({ light, factor }) => [light, factor]));
    return this.standingsFor(row).map((standing, light) => {
      if (standing.reason !== "in-effect") return { ...standing, light };
      const factor = factors.get(light);
      return { light, reason: factor === undefined ? "out-of-range" : factor < 0 ? "outside-cone" : "affects" };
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
    for (const { position } of this.lights) {
      if (position && this.gapTo(position) < this.size / 2) yield position;
    }
  }

  /**
   * Points to frame, so that a place is seen with something to know it by.
   * @param {Vector} point @param {number} radius Of what is framed anyway.
   */
  surroundings(point, radius) {
    if (radius > this.size / 1000) return [point];
    const reach = Math.max(this.gapTo(point), Math.min(this.size / 3, 30));
    return [-reach, reach].flatMap((x) => [-reach, reach].map((y) => along(point, [x, y, 0], 1)));
  }
}
