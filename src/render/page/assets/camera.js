// A camera that orbits a target, with z up. Pixels are CSS pixels from the canvas's top left.

/** The tangent of half the field of view, across the shorter side. */
const FIELD = 0.3;
/** The share of the canvas that framed things fill. */
const FILL = 0.9;

/** @typedef {{yaw: number, pitch: number}} Angles */
const ABOVE = { yaw: 0, pitch: Math.PI / 2 };
const OBJECT_ANGLES = { yaw: -0.5, pitch: 0.45 };
const TERRAIN_ANGLES = [-0.2, 0.2, -0.6, 0.6].map((yaw) => ({ yaw, pitch: 0.85 }));

class Camera {
  target = [0, 0, 0];
  distance = 1;
  width = 1;
  height = 1;
  yaw = 0;
  pitch = 0;
  /** Right, up, and towards the eye. @type {Vector[]} */
  axes = [];

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.turnTo(ABOVE);
  }

  /** Pixels for each metre, one metre from the eye. */
  get focal() {
    return Math.min(this.width, this.height) / 2 / FIELD;
  }

  get eye() {
    return along(this.target, this.axes[2], this.distance);
  }

  /** Zooming comes no nearer to the target than this, but pushes it ahead, and so passes through walls. */
  get closest() {
    return Math.min(this.scene.size / 20, 1.5);
  }

  /** As far out as the scene allows, since that is what gives the depth buffer its precision. */
  get near() {
    return Math.max(this.scene.gapTo(this.eye) / 2, this.distance / 100);
  }

  /** @param {Angles} angles */
  turnTo({ yaw, pitch }) {
    this.yaw = yaw;
    this.pitch = clamp(pitch, -Math.PI / 2, Math.PI / 2);
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const [rise, run] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    this.axes = [[cos, sin, 0], [-sin * rise, cos * rise, run], [sin * run, -cos * run, rise]];
  }

  /** @param {Vector} eye @param {Vector} target */
  look(eye, target) {
    const [x, y, z] = minus(eye, target);
    Object.assign(this, { target, distance: between(eye, target) || this.distance });
    this.turnTo({ yaw: Math.atan2(x, -y), pitch: Math.atan2(z, Math.hypot(x, y)) });
  }

  /** An object is seen from the side. Terrain is seen from higher up, from where it shows largest. */
  openingAngles() {
    const [low, high] = this.scene.data.bounds;
    if (high[2] - low[2] > this.scene.size / 4) return OBJECT_ANGLES;
    const trial = Object.assign(new Camera(this.scene), { width: this.width, height: this.height });
    const sample = this.scene.rowsWhere((row) => row % Math.ceil(this.scene.rowCount / 5000) === 0);
    const corners = [...this.scene.corners(sample)];
    const distances = TERRAIN_ANGLES.map((angles) => {
      trial.turnTo(angles);
      trial.frame(corners);
      return trial.distance;
    });
    // The earlier angles are nearer to north up, so they win unless they are clearly worse.
    return TERRAIN_ANGLES[distances.findIndex((distance) => distance <= 1.05 * Math.min(...distances))];
  }

  /** @param {number} right @param {number} down In pixels. */
  orbit(right, down) {
    const rate = Math.PI / this.height;
    this.turnTo({ yaw: this.yaw - right * rate, pitch: this.pitch + down * rate });
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    const metres = this.distance / this.focal;
    this.target = fromAxes(this.target, this.axes, [-right * metres, down * metres, 0]);
  }

  /** Scales the distance, and keeps what is at `pixel` there. @param {number} scale @param {number[]} pixel */
  zoom(scale, pixel = [this.width / 2, this.height / 2]) {
    this.focus(Math.max(this.distance, this.closest));
    const distance = Math.min(this.distance * scale, this.scene.size * 100);
    const anchor = this.pointAt(pixel, this.distance);
    this.target = along(anchor, minus(this.target, anchor), distance / this.distance);
    this.distance = distance;
  }

  /** Slides the target to this depth, which leaves the picture as it is. @param {number} depth */
  focus(depth) {
    this.target = along(this.target, this.axes[2], this.distance - depth);
    this.distance = depth;
  }

  /**
   * Comes as close as shows all the points, without turning.
   * @param {Iterable<Vector>} points
   * @param {number} least The least distance, for points that have no extent.
   */
  frame(points, least = this.scene.size / 100) {
    const slopes = [this.width, this.height].map((side) => (FILL * side) / 2 / this.focal).concat(0);
    const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
    // Push each side of the view's pyramid in until it touches a point.
    for (const point of points) {
      const back = dot(point, this.axes[2]);
      for (let axis = 0; axis < 3; axis++) {
        const part = dot(point, this.axes[axis]);
        low[axis] = Math.min(low[axis], part - slopes[axis] * back);
        high[axis] = Math.max(high[axis], part + slopes[axis] * back);
      }
    }
    if (low[2] === Infinity) return;
    const middle = along(low, minus(high, low), 0.5);
    const eyes = [0, 1].map((axis) => (high[axis] - low[axis]) / 2 / slopes[axis]);
    this.target = fromAxes([0, 0, 0], this.axes, middle);
    this.distance = Math.max(Math.max(...eyes, high[2] + least) - middle[2], least);
  }

  /** A point's metres to the right of the eye, above it, and ahead of it. @param {Vector} point */
  see(point) {
    const [right, up, back] = intoAxes(this.axes, minus(point, this.target));
    return [right, up, this.distance - back];
  }

  /** Whether a point is within the picture. @param {Vector} point */
  shows(point) {
    const [right, up, depth] = this.see(point);
    return 2 * this.focal * Math.max(Math.abs(right) / this.width, Math.abs(up) / this.height) < depth;
  }

  /** The pixel of what `see` gives. @param {Vector} seen */
  pixelOf([right, up, depth]) {
    const scale = this.focal / depth;
    return [this.width / 2 + right * scale, this.height / 2 - up * scale];
  }

  /** @param {number[]} pixel @param {number} depth */
  pointAt([x, y], depth) {
    const metres = depth / this.focal;
    const parts = [(x - this.width / 2) * metres, (this.height / 2 - y) * metres, this.distance - depth];
    return fromAxes(this.target, this.axes, parts);
  }
}

