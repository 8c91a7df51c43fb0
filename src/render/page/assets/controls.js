// The toolbar and the keys, and the legend that says what the picture shows.

/** How many doublings the slider goes to either side of the opening exposure. */
const EXPOSURE_STOPS = 10;

/** @param {Viewer} viewer */
function connectControls(viewer) {
  const [mode, exposure, cut, markers, unlit] = ["mode", "exposure", "cut", "markers", "highlight"].map(
    (id) => /** @type {HTMLInputElement} */ (byId(id)),
  );
  const { settings } = viewer;
  exposure.min = String(Math.log2(settings.exposure) - EXPOSURE_STOPS);
  exposure.max = String(Math.log2(settings.exposure) + EXPOSURE_STOPS);
  const height = () => viewer.scene.data.bounds[1][2] - viewer.scene.data.bounds[0][2];

  mode.addEventListener("change", () => viewer.set({ mode: mode.value }));
  exposure.addEventListener("input", () => viewer.set({ exposure: Number(rounded(2 ** exposure.valueAsNumber, 2)) }));
  cut.addEventListener("input", () => viewer.set({ cut: cut.valueAsNumber < 1 ? cut.valueAsNumber * height() : null }));
  markers.addEventListener("change", () => viewer.set({ markers: markers.checked }));
  unlit.addEventListener("change", () => viewer.set({ highlightUnlit: unlit.checked }));
  byId("reset").addEventListener("click", () => viewer.frameAll());
  byId("down").addEventListener("click", () => viewer.frameAll(ABOVE));

  viewer.addEventListener("change", () => {
    mode.value = settings.mode;
    exposure.valueAsNumber = Math.log2(settings.exposure);
    exposure.disabled = settings.mode === "count";
    byId("gain").textContent = `×${rounded(settings.exposure, 2)}`;
    cut.valueAsNumber = settings.cut === null ? 1 : settings.cut / (height() || 1);
    byId("height").textContent = settings.cut === null ? "none" : `${rounded(settings.cut, 3)} m`;
    markers.checked = settings.markers;
    unlit.checked = settings.highlightUnlit;
    showLegend(viewer.scene, settings);
  });
}

/** A menu for each Variable whose states the page carries, and the rest of the state in words. @param {Viewer} viewer */
function connectVariables(viewer) {
  const { states } = viewer;
  const menus = states.variables.flatMap(({ name, offered }, at) => {
    if (offered.length < 2) return [];
    const menu = document.createElement("select");
    menu.name = name;
    menu.append(...offered.map((value) => new Option(valueName(value))));
    menu.addEventListener("change", () => viewer.enter(states.with({ [name]: offered[menu.selectedIndex] })));
    viewer.addEventListener("change", () => {
      menu.selectedIndex = offered.indexOf(states.values[at]);
      offered.forEach((value, option) => (menu.options[option].disabled = !states.find(states.with({ [name]: value }))));
    });
    return [element("label", "", name, menu)];
  });
  const fixed = states.variables.filter(({ offered }) => offered.length < 2).map(({ name }) => name);
  const note = `Fixed in this page: ${fixed.slice(0, 5).join(", ")}${fixed.length > 5 ? ` and ${fixed.length - 5} more` : ""}`;
  byId("variables").append(...menus, ...(fixed.length ? [element("small", "", note)] : []));
  viewer.addEventListener("change", () => {
    const { file, frame } = viewer.scene.data;
    document.title = [file, String(states), "sedris view"].filter(Boolean).join(" · ");
    byId("file").textContent = file;
    byId("state").textContent = byId("state").title = [String(states), frame].filter(Boolean).join(" · ");
  });
}

/** They work wherever the focus is, unless it is on something that takes keys itself. @param {Viewer} viewer */
function connectKeys(viewer) {
  /** @type {Record<string, () => void>} */
  const actions = {
    escape: () => viewer.select(null),
    f: () => viewer.frameSelection(),
    home: () => viewer.frameAll(),
    t: () => viewer.frameAll(ABOVE),
    v: () => viewer.canvas.focus(),
    "/": () => byId("search").focus(),
  };
  document.addEventListener("keydown", (event) => {
    const isTaken = document.activeElement?.matches("select, input:not([type=checkbox])");
    const action = actions[event.key.toLowerCase()];
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** @type {(scene: Scene, settings: Settings) => void} */
function showLegend(scene, { mode, exposure, markers, highlightUnlit }) {
  /** @type {[?Vector, string][]} */
  const keys = mode === "count" ? PALETTE.counts.map((colour, band) => [colour, COUNT_NAMES[band]]) : [];
  if (mode === "lux") {
    const levels = luxLevels(scene, exposure);
    keys.push([PALETTE.counts[0], "0"], [PALETTE.lux[0], `below ${levels[0]}`]);
    levels.forEach((level, at) => keys.push([PALETTE.lux[at + 1], at + 1 < levels.length ? `${level}` : `${level} lux or more`]));
  }
  if (highlightUnlit) keys.push([PALETTE.unlit, `${whole(scene.unlit.length)} unlit, hatched where hidden`]);
  const parts = keys.map(([colour, name]) => element("span", "", swatch(colour), name));
  if (markers && scene.lights.some(({ position }) => position)) {
    const invalid = scene.lights.some(({ state }) => state === "invalid") ? "\u2003× invalid" : "";
    parts.push(element("span", "quiet", `● light on\u2003○ light off${invalid}`));
  }
  byId("legend").replaceChildren(...parts);
}
