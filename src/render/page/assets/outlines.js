// The lines that show a selection's shape.

/** @typedef {Vector[]} Polyline */

const ARC_STEPS = 96;
const CONE_RIBS = 8;

/** A curve, as its parameter goes from 0 to 1. @type {(at: (share: number) => Vector) => Polyline} */
const curve = (at) => Array.from({ length: ARC_STEPS + 1 }, (_, step) => at(step / ARC_STEPS));

/** A row's edges, without those that two of its triangles share. @type {(scene: Scene, row: number) => Polyline[]} */
function rowOutline(scene, row) {
  /** @type {Map<string, Polyline>} */
  const edges = new Map();
  for (const corners of scene.simplices([row])) {
    const sides = corners.length === 3 ? corners : corners.slice(0, 1);
    sides.forEach((corner, at) => {
      const edge = [corner, corners[(at + 1) % corners.length]];
      const key = edge.map(String).sort().join();
      if (!edges.delete(key)) edges.set(key, edge);
    });
  }
  return [...edges.values()];
}

/** A light's ball, cone or direction. @type {(scene: Scene, light: Light) => Polyline[]} */
function zoneOutline(scene, { zone }) {
  if (!zone) return [];
  if (zone.kind === "infinite") return arrowOutline(zone.direction, scene.size / 4);
  // A light without a range has a radius that nothing could draw.
  const radius = Math.min(zone.radius, scene.gapTo(zone.position) + 10 * scene.size);
  const axes = zone.beam?.axes ?? [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  /** @type {(off: number, around: number) => Vector} */
  const onBall = (off, around) => {
    const across = radius * Math.sin(off);
    return fromAxes(zone.position, axes, [across * Math.cos(around), across * Math.sin(around), radius * Math.cos(off)]);
  };
  const { beam } = zone;
  /** @type {(around: number) => number} */
  const rim = (around) => (beam ? coneAngle(beam, around) : Math.PI / 2);
  const lines = [curve((share) => onBall(rim(share * 2 * Math.PI), share * 2 * Math.PI))];
  for (let rib = 0; rib < CONE_RIBS; rib++) {
    const around = (rib / CONE_RIBS) * 2 * Math.PI;
    if (beam) lines.push([zone.position, onBall(rim(around), around)]);
    if (rib % 2 === 0) lines.push(curve((share) => onBall(share * (beam ? rim(around) : Math.PI), around)));
  }
  return lines;
}

/** @type {(beam: {halfWidths: number[]}) => boolean} */
const isNarrow = (beam) => Math.max(...beam.halfWidths) < Math.PI / 2;

/** The angle from a cone's axis to its side, at a bearing around it. @type {(beam: {halfWidths: number[]}, around: number) => number} */
function coneAngle(beam, around) {
  if (beam.halfWidths.includes(0)) return 0;
  /** @type {(halves: number[]) => number} */
  const ellipse = ([x, y]) => 1 / Math.hypot(Math.cos(around) / x, Math.sin(around) / y);
  return isNarrow(beam) ? Math.atan(ellipse(beam.halfWidths.map(Math.tan))) : ellipse(beam.halfWidths);
}

/** An arrow that ends at the scene's centre. @type {(direction: Vector, length: number) => Polyline[]} */
function arrowOutline(direction, length) {
  const tip = [0, 0, 0];
  const bearing = Math.atan2(direction[1], direction[0]);
  const side = [-Math.sin(bearing), Math.cos(bearing), 0];
  const [left, right] = [-1, 1].map((way) => along(along(tip, direction, -length / 8), side, (way * length) / 24));
  return [[along(tip, direction, -length), tip], [left, tip, right]];
}

