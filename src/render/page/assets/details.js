// What the page says about the selection.

/** In the order of docs/lighting.md. */
const MISSES = ["invalid", "off", "out-of-scope", "overridden", "out-of-range", "outside-cone"];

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
    const hint = lights.length
      ? "Click a primitive to see what lights it and why the rest miss it, or a light to see what it reaches."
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
      ]),
      heading("Moving about"),
      facts([
        ["Orbit", "Drag, or arrow keys"],
        ["Pan", "Right-drag, two fingers, or Shift"],
        ["Zoom", "Wheel, pinch, or + and −"],
        ["F", "Go to the selection"],
        ["Esc", "Clear the selection"],
      ]),
    ];
  }

  /** @param {Finding} finding @returns {Child[]} */
  finding({ rule, severity, message, mend, place }) {
    const lines = [message, `To mend it: ${mend}`, ...(place ? [] : ["It has no place in this view."])];
    const title = element("strong", `tag ${severity}`, `${severity}: ${rule}`);
    return [element("div", "callout", title, ...lines.map((line) => element("p", "", line)))];
  }

  /** @param {number} row @param {?Vector} clicked @returns {Child[]} */
  row(row, clicked) {
    const { scene } = this;
    const [primitive, lit] = [scene.primitive(row), scene.lightsOf(row)];
    const point = clicked ?? scene.centreOf(row);
    /** @type {(pair: Pair) => Node} */
    const show = ({ light, factor }) => this.#lightEntry(light, rounded(factor), "affects", lightNote(scene.lights[light]));
    return [
      element("h3", "", nameOf(primitive)),
      facts([
        ["Classification", primitive.label],
        [clicked ? "Clicked at" : "Centre", coordinates(scene.fromView(point))],
      ]),
      heading(lit.length ? `Lit by ${counted(lit.length, "light")}` : "Unlit", lit.length ? "brightest factor" : ""),
      lit.length ? paged(lit, show) : element("p", "", "No light affects it."),
      ...this.#path(scene.branches[row]),
      ...this.#misses(row, point, clicked ? "the click" : "its centre"),
    ];
  }

  /** @param {number} index @param {number[]} affected @returns {Child[]} */
  light(index, affected) {
    const { scene } = this;
    const light = scene.lights[index];
    const ball = ballOf(light);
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
        ["Position", ball && coordinates(scene.fromView(ball.position))],
        ["Affects", counted(affected.length, "primitive")],
      ]),
      heading("Fields"),
      element("div", "fields", facts(light.fields)),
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
    const show = (row) => {
      const primitive = this.scene.primitive(row);
      const colour = [...this.scene.colours.subarray(row * 3, row * 3 + 3)];
      const parts = { colour, title: nameOf(primitive), tag: tagOf(row), kind: "", note: primitive.label ?? "" };
      return entry(parts, () => this.visit({ row }));
    };
    return rows.length ? [heading(title, whole(rows.length)), paged(rows, show)] : [];
  }

  /**
   * The lights that miss a row, with a filter for each reason.
   * @param {number} row @param {Vector} point @param {string} pointName
   */
  #misses(row, point, pointName) {
    const { lights } = this.scene;
    const misses = this.scene
      .reasonsFor(row)
      .map((verdict, light) => {
        const ball = ballOf(lights[light]);
        const distance = ball ? between(ball.position, point) : lights[light].zone ? 0 : Number.MAX_VALUE;
        return { ...verdict, light, distance };
      })
      .filter(({ reason }) => reason !== "affects")
      .sort((a, b) => a.distance - b.distance);
    if (misses.length === 0) return [];

    /** @type {(miss: typeof misses[number]) => Node} */
    const show = (miss) => {
      const light = lights[miss.light];
      const away = ballOf(light) && `${metres(miss.distance)} from ${pointName}`;
      const note = [lightNote(light), this.#evidence(light, miss), away].filter(Boolean).join("\n");
      return this.#lightEntry(miss.light, miss.reason, miss.reason, note);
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
    return [heading("Why the others miss it", "nearest first"), chips, list];
  }

  /** @param {Light} light @param {Verdict} verdict */
  #evidence(light, { reason, by, branch }) {
    const { lights, branches } = this.scene.data;
    switch (reason) {
      case "invalid":
        return light.cause;
      case "off":
        return light.switch && !light.assumed ? `Its switch is ${light.switch}` : "Its active_light_value is false";
      case "out-of-scope":
        return `It reaches only below ${nameOf(branches[light.branch])}`;
      case "overridden":
        return `By ${by == null ? "a light far from this view" : nameOf(lights[by])} on ${nameOf(branches[branch ?? 0])}`;
      default:
        return `Its radius is ${metres(ballOf(light)?.radius ?? 0)}`;
    }
  }

  /** @param {number} light @param {string} tag @param {string} kind @param {string} note */
  #lightEntry(light, tag, kind, note) {
    return entry({ ...lightBadge(this.scene.lights[light]), tag, kind, note }, () => this.visit({ light }));
  }
}

