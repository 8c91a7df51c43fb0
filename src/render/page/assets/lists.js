// The searchable lists of lights and findings, the warnings, and the legend.

class Lists {
  /** The selected light, if any. @type {number | undefined} */
  #current;

  /** @param {Scene} scene @param {(place: ?Place, finding?: Finding) => void} visit */
  constructor(scene, visit) {
    this.scene = scene;
    this.visit = visit;
    const search = /** @type {HTMLInputElement} */ (byId("search"));
    search.addEventListener("input", () => this.#filter(search.value));
    this.#filter("");
  }

  /** @param {number | undefined} light */
  markCurrent(light) {
    this.#current = light;
    for (const shown of byId("lights").querySelectorAll("button")) {
      shown.ariaCurrent = String(shown.dataset.light === String(light));
    }
  }

  /** Keeps the entries that have every word. @param {string} query */
  #filter(query) {
    const { lights, findings, findingCount } = this.scene.data;
    const words = query.toLowerCase().split(/\s+/);
    /** @type {(...texts: string[]) => boolean} */
    const matches = (...texts) => {
      const text = texts.join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const someLights = [...lights.keys()].filter((at) => {
      const light = lights[at];
      return matches(nameOf(light), lightNote(light), stateOf(light), light.switch ?? "");
    });
    const someFindings = findings.filter((it) => matches(it.rule, it.severity, it.message));
    this.#fill("lights", someLights, lights.length, (light) => this.#lightEntry(light));
    this.#fill("findings", someFindings, findingCount, (finding) => this.#findingEntry(finding));
  }

  /**
   * @template Item
   * @param {string} id @param {Item[]} items @param {number} total @param {(item: Item) => Node} show
   */
  #fill(id, items, total, show) {
    const share = items.length < total ? `${whole(items.length)} of ` : "";
    byId(`${id}-count`).textContent = total ? share + whole(total) : "none";
    fillPaged(byId(id), items, show);
  }

  /** @param {number} index */
  #lightEntry(index) {
    const light = this.scene.lights[index];
    const parts = { ...lightBadge(light), tag: stateOf(light), note: lightNote(light) };
    const made = entry(parts, () => this.visit({ light: index }));
    made.dataset.light = String(index);
    made.ariaCurrent = String(index === this.#current);
    return made;
  }

  /** @param {Finding} finding */
  #findingEntry(finding) {
    const parts = { colour: null, title: finding.rule, tag: finding.severity, note: finding.message };
    return entry(parts, () => this.visit(finding.place, finding));
  }
}

/** @type {(light: Light) => string} */
const stateOf = ({ state, assumed }) => (assumed ? `assumed ${state}` : state);

/** @type {(data: Data) => void} */
function showWarnings({ gaps, warnings }) {
  /** @type {(title: string, lines: string[]) => void} */
  const show = (title, lines) => {
    if (lines.length === 0) return;
    const box = element("details", "callout", element("summary", "", title), paged(lines, (line) => element("p", "", line)));
    box.toggleAttribute("open", true);
    byId("warnings").append(box);
  };
  show(`Incomplete: ${counted(gaps.length, "gap")}`, gaps);
  show(counted(warnings.length, "warning"), warnings);
}

/** @type {(scene: Scene, settings: Settings) => void} */
function showLegend(scene, { mode, markers, highlightUnlit }) {
  /** @type {[?Vector, string][]} */
  const keys = mode === "count" ? PALETTE.counts.map((colour, band) => [colour, COUNT_NAMES[band]]) : [];
  if (highlightUnlit) keys.push([PALETTE.unlit, `${whole(scene.unlit.length)} unlit`]);
  const parts = keys.map(([colour, name]) => element("span", "", swatch(colour), name));
  if (markers && scene.lights.some(ballOf)) parts.push(element("span", "quiet", "● light on\u2003○ light off"));
  byId("legend").replaceChildren(...parts);
}

