// The light at one spot of a primitive, as `illuminance --at --primitive` measures it.

/**
 * @typedef {{row: number, point: Vector, normal: Vector}} Spot
 * @typedef {Verdict & {light: number, lux: number, ambient: number, blocker?: string}} Share
 * @typedef {{lux: number, ambient: number, shares: Share[]}} Reading
 */

/** How far away an Infinite Light is, in metres. */
const FAR = 1e30;

/**
 * The angle from a beam's axis to a point, and that of its cone's side on the same bearing.
 * @type {(beam: {axes: Vector[], halfWidths: number[]}, offset: Vector) => {off: number, edge: number}}
 */
function offAxis(beam, offset) {
  const [x, y, z] = intoAxes(beam.axes, offset);
  return { off: Math.atan2(Math.hypot(x, y), z), edge: coneAngle(beam, Math.atan2(y, x)) };
}

/** A light's factor at a point, or why it has none. @type {(zone: Ball | Infinite, point: Vector) => number | string} */
function factorAt(zone, point) {
  if (zone.kind === "infinite") return zone.factor;
  const { falloff, beam, radius } = zone;
  const offset = minus(point, zone.position);
  if (Math.hypot(...offset) > radius) return "out-of-range";
  const distance = Math.max(Math.hypot(...offset), 0.001);
  const share = Math.min(distance / radius, 1);
  const attenuation = falloff.law === "linear"
    ? 1 - share
    : (falloff.windowed ? 1 - share ** 4 : 1) / dot(falloff.factors, [1, distance, distance ** 2]);
  if (!beam) return attenuation;

  const { off, edge } = offAxis(beam, offset);
  if (off > edge || edge === 0) return "outside-cone";
  if (beam.fade) {
    const [inner, outer] = beam.fade.map(Math.cos);
    return attenuation * (Math.cos(off) >= inner ? 1 : Math.max((Math.cos(off) - outer) / (inner - outer), 0) ** beam.fade[2]);
  }
  const [x, y, z] = intoAxes(beam.axes, offset);
  const angles = [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];
  return angles.reduce((kept, angle, axis) => kept * Math.max(1 - Math.abs(angle) * beam.rates[axis], 0), attenuation);
}

/** Every light's share, with the first reason that applies. @type {(scene: Scene, spot: Spot) => Reading} */
function probe(scene, { row, point, normal }) {
  /** @type {Share[]} */
  const shares = scene.standingsFor(row).map((verdict, index) => {
    const { zone, lux, near } = scene.lights[index];
    const nothing = { ...verdict, light: index, lux: 0, ambient: 0 };
    if (verdict.reason !== "in-effect" || !zone) return nothing;
    const factor = factorAt(zone, point);
    if (typeof factor === "string") return { ...nothing, reason: factor };

    const reached = { ...nothing, ambient: factor * lux.ambient };
    const way = unit(zone.kind === "ball" ? minus(zone.position, point) : minus([0, 0, 0], zone.direction));
    if (!(dot(way, normal) > 0)) return { ...reached, reason: "facing-away" };
    const length = zone.kind === "ball" ? between(zone.position, point) : FAR;
    const { share, stop } = near === null ? { share: 1, stop: null } : scene.blockers.passing({ start: point, way }, length, near);
    if (stop) return { ...reached, reason: "shadowed", blocker: scene.ownerOf(stop.triangle) };
    return { ...reached, reason: "affects", lux: factor * lux.diffuse * dot(way, normal) * share };
  });
  /** @type {(part: "lux" | "ambient") => number} */
  const sum = (part) => shares.reduce((total, share) => total + share[part], 0);
  return { lux: sum("lux"), ambient: sum("ambient"), shares };
}

/**
 * The spot of a row that a line of sight meets. The graphics card knows only its pixel, and about
 * where it is. It faces the eye, or up if it is on a point or a line.
 * @type {(scene: Scene, row: number, sight: Line, about: Vector) => Spot}
 */
function spotOn(scene, row, sight, about) {
  const spots = [...scene.simplices([row])].map((corners) => {
    if (corners.length < 3) {
      const step = minus(corners[corners.length - 1], corners[0]);
      const share = clamp(dot(minus(about, corners[0]), step) / dot(step, step) || 0, 0, 1);
      return { point: along(corners[0], step, share), normal: [0, 0, 1] };
    }
    const { weights, normal } = crossing(sight, corners);
    // A click just beside a triangle is taken to its edge.
    const within = weights.map((weight) => Math.max(weight, 0));
    const point = fromAxes([0, 0, 0], corners, within.map((weight) => weight / dot(within, [1, 1, 1])));
    return { point, normal: along([0, 0, 0], normal, dot(normal, sight.way) > 0 ? -1 : 1) };
  });
  /** @type {(spot: {point: Vector}) => number} */
  const miss = ({ point }) => Math.hypot(...cross(minus(point, sight.start), sight.way)) + between(point, about) / 10;
  const nearest = spots.reduce((best, spot) => (miss(spot) < miss(best) ? spot : best), { point: [FAR, 0, 0], normal: [0, 0, 1] });
  return { row, ...nearest, point: nearest.point[0] === FAR ? about : nearest.point };
}
