// The searchable lists of lights, primitives and findings, and the warnings.

/**
 * @typedef {{
 *   id: string, count: number, total: number, textOf: (at: number) => string,
 *   show: (at: number) => HTMLElement,
 * }} List `total` is more than `count` if the page has only the first.
 */

class Lists {
  /** The selected place, as JSON. */
  #current = "null";
  #search = /** @type {HTMLInputElement} */ (byId("search"));

  /** @param {Scene} scene @param {(place: ?Place, finding?: Finding) => void} visit */
  constructor(scene, visit) {
    this.scene = scene;
    this.visit = visit;
    this.#search.addEventListener("input", () => this.#filter());
    this.show(scene);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    this.#filter();
    showWarnings(scene.data);
  }

  /** @param {?Place} place */
  markCurrent(place) {
    this.#current = JSON.stringify(place);
    for (const shown of byId("lists").querySelectorAll("[data-place]")) {
      shown.ariaCurrent = String(shown.getAttribute("data-place") === this.#current);
    }
  }

  /** All the primitives are too many to browse, so they are listed only for a search. */
  #filter() {
    const isSearch = wordsOf(this.#search.value).length > 0;
    const lists = this.#lists().filter(({ id }) => isSearch || id !== "primitives");
    byId("primitives").closest("section")?.toggleAttribute("hidden", !isSearch);
    search(this.#search.value, lists).forEach((found, at) => {
      const { id, total, show } = lists[at];
      const share = found.length < total ? `${whole(found.length)} of ` : "";
      byId(`${id}-count`).textContent = total ? share + whole(total) : "none";
      fillPaged(byId(id), found, show);
    });
  }

  /** @returns {List[]} */
  #lists() {
    const { scene } = this;
    const { lights, findings, findingCount } = scene.data;
    const unlit = lights.length ? scene.unlit : [];
    /** @type {(row: number) => string} */
    const rowText = (row) => `${nameOf(scene.primitive(row))} ${placementNote(scene.primitive(row))}`;
    /** @type {(row: number) => HTMLElement} */
    const showRow = (row) => this.#entry(rowBadge(scene, row), { row });
    return [
      {
        id: "lights", count: lights.length, total: lights.length,
        textOf: (at) => [nameOf(lights[at]), placementNote(lights[at]), stateOf(lights[at]), lights[at].switch].join(" "),
        show: (light) => this.#entry({ ...lightBadge(lights[light]), tag: stateOf(lights[light]) }, { light }),
      },
      { id: "unlit", count: unlit.length, total: unlit.length, textOf: (at) => rowText(unlit[at]), show: (at) => showRow(unlit[at]) },
      { id: "primitives", count: scene.rowCount, total: scene.rowCount, textOf: rowText, show: showRow },
      {
        id: "findings", count: findings.length, total: findingCount,
        textOf: (at) => [findings[at].rule, findings[at].severity, findings[at].message].join(" "),
        show: (at) => {
          const { rule, severity, message, place } = findings[at];
          return entry({ colour: null, title: rule, tag: severity, note: message }, () => this.visit(place, findings[at]));
        },
      },
    ];
  }

  /** @param {Badge} badge @param {Place} place */
  #entry(badge, place) {
    const made = entry(badge, () => this.visit(place));
    made.dataset.place = JSON.stringify(place);
    made.ariaCurrent = String(made.dataset.place === this.#current);
    return made;
  }
}

/** @type {(light: Light) => string} */
const stateOf = ({ state, assumed }) => (assumed ? `assumed ${state}` : state);

/** Gaps stay open, since they make the picture incomplete. @type {(data: Data) => void} */
function showWarnings({ gaps, warnings }) {
  /** @type {(title: string, lines: string[]) => HTMLElement[]} */
  const box = (title, lines) => {
    const made = element("details", "callout", element("summary", "", title), paged(lines, (line) => element("p", "", line)));
    made.toggleAttribute("open", lines === gaps);
    return lines.length ? [made] : [];
  };
  byId("warnings").replaceChildren(...box(`Incomplete: ${counted(gaps.length, "gap")}`, gaps), ...box(counted(warnings.length, "warning"), warnings));
}
