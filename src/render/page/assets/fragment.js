// The URL's fragment, which keeps the state, the settings, the camera and the selection.

/** @type {(numbers: number[]) => string} */
const numberList = (numbers) => numbers.map((it) => Number(it.toPrecision(13))).join(",");

/** Positions are the scene's, since each state has a view of its own. @type {(viewer: Viewer) => string} */
function fragmentOf({ states, settings, camera, scene, place, spot }) {
  const pairs = [
    ...states.variables.map(({ name }, at) => [`set.${name}`, String(states.values[at])]),
    ...Object.entries(settings).map(([name, value]) => [name, String(value)]),
    ["camera", numberList([...scene.fromView(camera.target), camera.distance, camera.yaw, camera.pitch])],
    ...Object.entries(place ?? {}).map(([kind, index]) => [kind, String(index)]),
    ...(spot ? [["spot", numberList([...scene.fromView(spot.point), ...spot.normal])]] : []),
  ];
  return `#${String(new URLSearchParams(pairs)).replaceAll("%2C", ",")}`;
}

/** Passes over whatever does not suit this page, since people edit and cut addresses. @param {Viewer} viewer */
function restoreFragment(viewer) {
  const { states, camera } = viewer;
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, count: number) => ?number[]} */
  const numbers = (name, count) => {
    const found = (given.get(name) || "none").split(",").map(Number);
    return found.length === count && found.every(Number.isFinite) ? found : null;
  };

  const values = states.variables.map(({ name, offered }, at) => {
    const named = offered.find((value) => String(value) === given.get(`set.${name}`));
    return named === undefined ? states.values[at] : named;
  });
  if (states.find(values)) viewer.enter(values);

  const { scene, settings } = viewer;
  const [exposure = 0] = numbers("exposure", 1) ?? [];
  settings.mode = MODES.find((mode) => mode === given.get("mode")) ?? settings.mode;
  if (exposure > 0) settings.exposure = exposure;
  if (given.has("cut")) settings.cut = numbers("cut", 1)?.[0] ?? null;
  for (const name of /** @type {const} */ (["markers", "highlightUnlit"])) {
    if (given.has(name)) settings[name] = given.get(name) === "true";
  }

  const pose = numbers("camera", 6);
  if (pose && pose[3] > 0) {
    Object.assign(camera, { target: scene.toView(pose.slice(0, 3)), distance: pose[3] });
    camera.turnTo({ yaw: pose[4], pitch: pose[5] });
    viewer.moved();
  }

  const counts = { row: scene.rowCount, light: scene.lights.length, branch: scene.data.branches.length };
  const [place = null] = Object.entries(counts).flatMap(([kind, count]) => {
    const [index = -1] = numbers(kind, 1) ?? [];
    return Number.isInteger(index) && index >= 0 && index < count ? [{ [kind]: index }] : [];
  });
  const [row, at] = [place?.row, numbers("spot", 6)];
  viewer.select(place, at && row !== undefined ? { row, point: scene.toView(at.slice(0, 3)), normal: unit(at.slice(3)) } : null);
}

/** Keeps the fragment in step with the viewer, and the viewer with the fragment. @param {Viewer} viewer */
function followFragment(viewer) {
  let timer = 0;
  // Browsers refuse to rewrite the address at every frame.
  viewer.addEventListener("change", () => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", fragmentOf(viewer)), 200);
  });
  addEventListener("hashchange", () => restoreFragment(viewer));
  if (location.hash) restoreFragment(viewer);
}
