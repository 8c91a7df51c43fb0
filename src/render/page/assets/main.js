// Starts the page, and connects its controls and `window.sedris`.

/** How many doublings the slider goes to either side of the automatic exposure. */
const EXPOSURE_STOPS = 6;

/**
 * Connects the toolbar, and returns the way to change its settings.
 * @param {Viewer} viewer
 */
function connectControls(viewer) {
  const [mode, exposure, markers, unlit] = ["mode", "exposure", "markers", "unlit"].map(
    (id) => /** @type {HTMLInputElement} */ (byId(id)),
  );
  const { settings } = viewer;

  /** @param {Partial<Settings>} changes */
  async function set(changes) {
    const next = { ...settings, ...changes };
    if (!MODES.includes(next.mode)) throw new RangeError(`mode must be one of ${MODES.join(", ")}`);
    if (!(Number.isFinite(next.exposure) && next.exposure > 0)) throw new RangeError("exposure must be a number above 0");
    Object.assign(settings, next);
    mode.value = settings.mode;
    exposure.valueAsNumber = Math.log2(settings.exposure);
    exposure.disabled = settings.mode === "count";
    byId("gain").textContent = `×${rounded(settings.exposure, 2)}`;
    markers.checked = settings.markers;
    unlit.checked = settings.highlightUnlit;
    showLegend(viewer.scene, settings);
    await viewer.redraw();
  }

  exposure.min = String(Math.log2(settings.exposure) - EXPOSURE_STOPS);
  exposure.max = String(Math.log2(settings.exposure) + EXPOSURE_STOPS);
  mode.addEventListener("change", () => set({ mode: mode.value }));
  exposure.addEventListener("input", () => set({ exposure: 2 ** exposure.valueAsNumber }));
  markers.addEventListener("change", () => set({ markers: markers.checked }));
  unlit.addEventListener("change", () => set({ highlightUnlit: unlit.checked }));
  byId("reset").addEventListener("click", () => viewer.frameAll());
  byId("down").addEventListener("click", () => viewer.frameAll(ABOVE));
  set({});
  return set;
}

/** @param {Viewer} viewer */
function connectKeys(viewer) {
  /** @type {Record<string, () => void>} */
  const actions = {
    escape: () => viewer.select(null),
    f: () => viewer.frameSelection(),
    home: () => viewer.frameAll(),
    t: () => viewer.frameAll(ABOVE),
  };
  document.addEventListener("keydown", (event) => {
    const isTaken = document.activeElement?.matches("#search, #mode, #exposure");
    if (!(isTaken || event.ctrlKey || event.metaKey || event.altKey)) actions[event.key.toLowerCase()]?.();
  });
}

/**
 * `window.sedris`, as docs/view.md describes it.
 * @param {Viewer} viewer @param {(changes: Partial<Settings>) => Promise<void>} set
 */
function scripting(viewer, set) {
  const { scene, camera } = viewer;
  return {
    set,
    lookDown: () => viewer.frameAll(ABOVE),
    /** @param {Vector} point */
    project(point) {
      const { left, top } = viewer.canvas.getBoundingClientRect();
      const [x, y] = camera.pixelOf(camera.see(scene.toView(point)));
      return [left + x, top + y];
    },
    selection() {
      const { row, light, branch } = viewer.place ?? {};
      if (row !== undefined) return { row, primitive: scene.primitive(row).id };
      if (light !== undefined) return { light, id: scene.lights[light].id };
      return branch === undefined ? null : { branch, id: scene.data.branches[branch].id };
    },
  };
}

function main() {
  const scene = new Scene(JSON.parse(byId("scene").textContent ?? ""));
  document.title = `${scene.data.file} · sedris view`;
  byId("file").textContent = scene.data.file;
  byId("frame").textContent = scene.data.frame;
  showWarnings(scene.data);

  const viewer = new Viewer(scene);
  Object.assign(window, { sedris: scripting(viewer, connectControls(viewer)) });
  connectKeys(viewer);
  followGestures(viewer.canvas, viewer.camera, {
    moved: () => viewer.redraw(),
    click: (pixel) => viewer.click(pixel),
    focus: (pixel) => viewer.focus(pixel),
  });
  viewer.frameAll();
}

main();
