// Light points as the camera sees them. `glowOf` is the twin of `Lobe::show`, with no time given.

/**
 * @typedef {{rgb: Vector, intensity: number}} Glow
 * @typedef {{kind: "beam", axes: Vector[], halfWidths: number[], isRound: boolean}} BeamForm
 * @typedef {{kind: "ball" | "cylinder" | "cube", axes: Vector[], origin: Vector}} VolumeForm
 * @typedef {{
 *   form: BeamForm | VolumeForm, planes: ?number[], isBlend: boolean, isFull: boolean,
 *   minimum: number, hidesBehind: boolean,
 * }} Lobe The secondary colour shows below the first plane, and the primary from the second up.
 * @typedef {{
 *   row: number, places: Vector[], primary: Glow, secondary: ?Glow, range: ?number,
 *   diameter: number, turns: boolean, lobes: Lobe[],
 * }} Fitting The points of a primitive that is on.
 * @typedef {{row: number, index: number, place: Vector, diameter: number, glow: Glow}} Sighting
 */

/** With more points than this in view, nothing hides one, since that takes a ray for each. */
const MOST_TESTED = 20_000;

/**
 * How far out an eye is, from 0 in the middle to 1 at the edge; how far above the axis; and whether behind.
 * @type {(form: Lobe["form"], eye: Vector, offset: Vector) => [number, number, boolean]}
 */
function locate(form, eye, offset) {
  if (form.kind !== "beam") {
    const [x, y, z] = fromAxes(form.origin, form.axes, eye).map(Math.abs);
    return [{ ball: Math.hypot(x, y, z), cylinder: Math.max(Math.hypot(x, y), z), cube: Math.max(x, y, z) }[form.kind], 0, false];
  }
  const [x, y, z] = intoAxes(form.axes, offset);
  const [aside, above] = [Math.atan2(x, z), Math.atan2(y, isNarrow(form) ? z : Math.hypot(x, z))];
  const { off, edge } = offAxis(form, offset);
  const [across, up] = form.halfWidths;
  return [form.isRound ? off / edge : Math.max(Math.abs(aside) / across, Math.abs(above) / up), above, z < 0];
}

/** @type {(fitting: Fitting, lobe: Lobe, eye: Vector, offset: Vector) => Glow & {isInside?: boolean}} */
function glowOf({ primary, secondary, turns }, { form, planes, isBlend, isFull, minimum, hidesBehind }, eye, offset) {
  // A lobe that turns is taken as facing the eye.
  const bearing = turns && form.kind === "beam" ? unit([form.axes[2][0], form.axes[2][1], 0]) : null;
  const turned = bearing ? along([0, 0, offset[2]], bearing, Math.hypot(offset[0], offset[1])) : offset;
  const [out, above, isBehind] = locate(form, eye, turned);
  if (isBehind && hidesBehind) return { ...primary, intensity: 0 };
  if (!(out <= 1)) return minimum === 0 && secondary && !isBlend ? secondary : { ...primary, intensity: minimum };

  const below = secondary ?? primary;
  const share = !planes || above >= planes[1] ? 1 : Math.max((above - planes[0]) / (planes[1] - planes[0]), 0);
  const full = below.intensity + share * (primary.intensity - below.intensity);
  const intensity = isFull ? full : full - out * (full - minimum);
  return { rgb: along(below.rgb, minus(primary.rgb, below.rgb), share), intensity, isInside: intensity > 0 };
}

/**
 * @param {Scene} scene @param {Camera} camera
 * @param {number} ceiling What is above this height is cut away.
 * @returns {Sighting[]}
 */
function seenPoints(scene, camera, ceiling) {
  const { eye } = camera;
  const shining = scene.data.fittings.flatMap((fitting) => fitting.places.flatMap((place, index) => {
    const offset = minus(eye, place);
    if (place[2] > ceiling || !camera.shows(place) || Math.hypot(...offset) > (fitting.range ?? Infinity)) return [];
    const glows = fitting.lobes.map((lobe) => glowOf(fitting, lobe, eye, offset));
    const [glow = fitting.primary] = glows.sort((a, b) => +!a.isInside - +!b.isInside || b.intensity - a.intensity);
    return glow.intensity > 0 ? [{ row: fitting.row, index, place, diameter: fitting.diameter, glow }] : [];
  }));
  return shining.length > MOST_TESTED ? shining : shining.filter(({ place }) => !scene.hider(place, eye, ceiling));
}
