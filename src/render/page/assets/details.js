// What the page says about the selection.

/** @type {(finding: Finding) => Child[]} */
function findingDetails({ rule, severity, message, mend, place }) {
  const lines = [message, `To mend it: ${mend}`, ...(place ? [] : ["It has no place in this view."])];
  const title = element("strong", `tag ${severity}`, `${severity}: ${rule}`);
  return [element("div", "callout", title, ...lines.map((line) => element("p", "", line)))];
}

class Details {
  /** @param {Scene} scene @param {(place: Place) => void} visit */
  constructor(scene, visit) {
    this.scene = scene;
    this.visit = visit;
  }

  /** What shows while nothing is selected. @returns {Child[]} */
  summary() {
    const { rowCount, unlit, lights } = this.scene;
    /** @type {(state: string) => string} */
    const having = (state) => whole(lights.filter((light) => light.state === state).length);
    const points = this.scene.data.fittings.reduce((sum, { places }) => sum + places.length, 0);
    const hint = lights.length
      ? "Click a spot for its lux and why each light does or does not reach it, or a light to see what it reaches."
      : "This scene has no lights, so it is shown in its own colours.";
    return [
      element("h3", "", "Scene"),
      element("p", "quiet", hint),
      facts([
        ["Primitives", whole(rowCount)],
        ["Lit", whole(rowCount - unlit.length)],
        ["Unlit", whole(unlit.length)],
        ["Lights on", having("on")],
        ["Lights off", having("off")],
        ["Invalid lights", having("invalid")],
        ["Light points on", points ? whole(points) : null],
      ]),
      heading("Moving about"),
      facts([
        ["Orbit", "Drag, or arrow keys"],
        ["Pan", "Right-drag, two fingers, or Shift"],
        ["Zoom", "Wheel, pinch, or + and −"],
        ["Enter", "Select at the centre"],
        ["V, /", "Go to the view, or to the search"],
        ["F", "Go to the selection"],
        ["Esc", "Clear the selection"],
      ]),
    ];
  }

  /** The answer for the spot comes first, since a primitive that is lit may be dark there. @param {number} row @param {?Spot} spot */
  row(row, spot) {
    const { scene } = this;
    const [primitive, lit, centre] = [scene.primitive(row), scene.lightsOf(row), scene.centreOf(row)];
    const reach = lit.length ? `${counted(lit.length, "light")} somewhere on it, shadows aside.` : "No light affects any of it.";
    const misses = missList(scene, scene.reasonsFor(row), centre, false, this.visit);
    const section = element("section", "",
      element("h3", "", nameOf(primitive)),
      facts([["Classification", primitive.label], ["Via", primitive.via.join(" › ")], ["Centre", coordinates(scene.fromView(centre))]]),
      element("p", "", lit.length ? `It is reached by ${reach}` : reach),
      ...this.#lights("Lights on the primitive", "brightest factor", lit.map(({ light, factor }) => [light, rounded(factor)])),
      ...this.#path(scene.branches[row]),
      ...misses,
    );
    section.id = "primitive";
    return spot ? [this.#spot(spot), section] : [section];
  }

  /** @param {Spot} spot */
  #spot(spot) {
    const { scene } = this;
    const { lux, ambient, shares } = probe(scene, spot);
    const lit = shares.filter(({ reason }) => reason === "affects").sort((a, b) => b.lux - a.lux);
    const section = element("section", "",
      element("h3", lit.length ? "lit" : "", lit.length ? `${rounded(lux, 3)} lux here, from ${counted(lit.length, "light")}` : "Dark here: 0 lux"),
      facts([
        ["On", nameOf(scene.primitive(spot.row))],
        ["At", coordinates(scene.fromView(spot.point))],
        ["Ambient", ambient ? `${rounded(ambient, 3)} lux besides` : null],
      ]),
      ...this.#lights("Lights at the spot", "lux", lit.map((share) => [share.light, rounded(share.lux, 3)])),
      ...missList(scene, shares, spot.point, true, this.visit),
    );
    section.id = "spot";
    return section;
  }

  /** @param {number} index @param {number[]} affected @returns {Child[]} */
  light(index, affected) {
    const { scene } = this;
    const light = scene.lights[index];
    /** @type {[string, Child][]} */
    const colours = Object.entries(light.colours).map(([name, colour]) => [
      name,
      element("span", "", swatch(colour.map((part) => part * 255)), coordinates(colour)),
    ]);
    /** @type {(row: number) => string} */
    const factorOn = (row) => rounded(scene.lightsOf(row).find((pair) => pair.light === index)?.factor ?? 0);
    return [
      element("h3", "", nameOf(light)),
      facts([
        ["State", light.assumed ? `${light.state} (assumed)` : light.state],
        ["Cause", light.cause],
        ["Switch", light.switch],
        ["Classification", light.label],
        ["Via", light.via.join(" › ")],
        ["Position", light.position && coordinates(scene.fromView(light.position))],
        ["Affects", counted(affected.length, "primitive")],
      ]),
      heading("Fields"),
      element("div", "fields", facts(scene.data.fieldSets[light.fields])),
      facts(colours),
      ...this.#path(light.branch),
      ...this.#rows("What it affects", affected, factorOn),
    ];
  }

  /** @param {number} index @param {number[]} below @returns {Child[]} */
  branch(index, below) {
    const branch = this.scene.data.branches[index];
    return [
      element("h3", "", nameOf(branch)),
      facts([["Classification", branch.label], ["Holds", counted(below.length, "primitive")]]),
      ...this.#path(index),
      ...this.#rows("Below it", below, (row) => counted(this.scene.lightsOf(row).length, "light")),
    ];
  }

  /** @param {number} last */
  #path(last) {
    /** @type {(branch: number) => Node} */
    const step = (branch) => {
      const name = nameOf(this.scene.data.branches[branch]);
      return element("div", "step", button("link", () => this.visit({ branch }), name), " ");
    };
    return [heading("Path"), paged(this.scene.pathTo(last), step)];
  }

  /** @param {string} title @param {number[]} rows @param {(row: number) => string} tagOf */
  #rows(title, rows, tagOf) {
    /** @type {(row: number) => Node} */
    const show = (row) => entry({ ...rowBadge(this.scene, row), tag: tagOf(row), kind: "" }, () => this.visit({ row }));
    return rows.length ? [heading(title, whole(rows.length)), paged(rows, show)] : [];
  }

  /** @param {string} title @param {string} note @param {[number, string][]} lights Each with its tag. */
  #lights(title, note, lights) {
    /** @type {(tagged: [number, string]) => Node} */
    const show = ([light, tag]) => entry({ ...lightBadge(this.scene.lights[light]), tag, kind: "affects" }, () => this.visit({ light }));
    return lights.length ? [heading(title, note), paged(lights, show)] : [];
  }
}
