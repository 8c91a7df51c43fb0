// Why lights miss a spot or a primitive, with the evidence.

/** In the order of docs/lighting.md. */
const MISSES = ["invalid", "off", "out-of-scope", "overridden", "out-of-range", "outside-cone", "facing-away", "shadowed"];

/** @typedef {Verdict & {light: number, blocker?: string}} Miss */

/** @type {(radians: number) => string} */
const degrees = (radians) => `${rounded((radians * 180) / Math.PI, 3)}°`;

/** `spot` is null for a whole primitive. @type {(scene: Scene, miss: Miss, spot: ?Vector) => ?string} */
function evidence(scene, { light: index, reason, by, branch, blocker }, spot) {
  const { lights, branches } = scene.data;
  const light = lights[index];
  const ball = ballOf(light);
  switch (reason) {
    case "invalid":
      return light.cause;
    case "off":
      return light.switch && !light.assumed ? `Its switch is ${light.switch}` : "Its active_light_value is false";
    case "out-of-scope":
      return `It reaches only below ${nameOf(branches[light.branch])}`;
    case "overridden":
      return `By ${by == null ? "a light far from this view" : nameOf(lights[by])} on ${nameOf(branches[branch ?? 0])}`;
    case "out-of-range":
      return `Its radius is ${metres(ball?.radius ?? 0)}${spot && ball ? `, and the spot is ${metres(between(spot, ball.position))} away` : ""}`;
    case "outside-cone": {
      if (!(spot && ball?.beam)) return "What is within its radius is outside its cone";
      const { off, edge } = offAxis(ball.beam, minus(spot, ball.position));
      return `The spot is ${degrees(off)} off its axis, and its cone reaches ${degrees(edge)}`;
    }
    case "facing-away":
      return "It is behind this side of the surface";
    default:
      return `Behind ${blocker}`;
  }
}

/**
 * The lights that miss, the nearest miss first, with a filter for each reason.
 * @param {Scene} scene @param {Miss[]} verdicts
 * @param {Vector} point @param {boolean} isSpot Otherwise the point is a primitive's centre.
 * @param {(place: Place) => void} visit
 * @returns {Child[]}
 */
function missList(scene, verdicts, point, isSpot, visit) {
  const misses = verdicts
    .filter(({ reason }) => reason !== "affects")
    .map((miss) => {
      const light = scene.lights[miss.light];
      const distance = light.position ? between(light.position, point) : 0;
      return { ...miss, distance, shortfall: Math.max(distance - (ballOf(light)?.radius ?? 0), 0) };
    })
    .sort((a, b) => a.shortfall - b.shortfall || a.distance - b.distance);
  if (misses.length === 0) return [];

  /** @type {(miss: Miss) => HTMLElement} */
  const show = (miss) => {
    const badge = lightBadge(scene.lights[miss.light]);
    const note = [badge.note, evidence(scene, miss, isSpot ? point : null)].filter(Boolean).join("\n");
    return entry({ ...badge, tag: miss.reason, note }, () => visit({ light: miss.light }));
  };
  const [chips, list] = [element("div", "chips"), element("div", "")];
  for (const reason of ["all", ...MISSES]) {
    const some = misses.filter((miss) => reason === "all" || miss.reason === reason);
    const chip = button("", () => {
      for (const other of chips.children) other.ariaPressed = String(other === chip);
      list.replaceChildren(paged(some, show));
    }, `${reason} ${whole(some.length)}`);
    if (some.length) chips.append(chip, " ");
    if (reason === "all") chip.click();
  }
  const subject = misses.length < verdicts.length ? "the others" : "the lights";
  return [heading(`Why ${subject} miss ${isSpot ? "the spot" : "the primitive"}`), chips, list];
}
