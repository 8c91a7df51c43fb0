// Starts the page, and connects its parts and `window.sedris`.

/** `window.sedris`, as docs/view.md describes it. @param {Viewer} viewer */
function scripting(viewer) {
  const { camera, states } = viewer;
  return {
    /** @param {Partial<Settings> & {variables?: Record<string, Value>}} changes */
    async set({ variables = {}, ...settings }) {
      viewer.enter(states.with(variables));
      await viewer.set(settings);
    },
    settings: () => ({
      ...viewer.settings,
      variables: Object.fromEntries(states.variables.map(({ name }, at) => [name, states.values[at]])),
    }),
    lookDown: () => viewer.frameAll(ABOVE),
    /** @param {Vector} eye @param {Vector} target */
    look(eye, target) {
      camera.look(viewer.scene.toView(eye), viewer.scene.toView(target));
      return viewer.moved();
    },
    /** @param {Vector} point */
    project(point) {
      const { left, top } = viewer.canvas.getBoundingClientRect();
      const [x, y] = camera.pixelOf(camera.see(viewer.scene.toView(point)));
      return [left + x, top + y];
    },
    selection() {
      const { scene, place } = viewer;
      const { row, light, branch } = place ?? {};
      if (row !== undefined) return { row, primitive: scene.primitive(row).id };
      if (light !== undefined) return { light, id: scene.lights[light].id };
      return branch === undefined ? null : { branch, id: scene.data.branches[branch].id };
    },
    spot() {
      const { scene, spot } = viewer;
      if (!spot) return null;
      const { lux, ambient, shares } = probe(scene, spot);
      const lights = shares.map(({ light, reason, lux }) => ({ id: scene.lights[light].id, reason, lux }));
      return { point: scene.fromView(spot.point), normal: fromAxes([0, 0, 0], scene.axes, spot.normal), lux, ambient, lights };
    },
    lightPoints: () => seenPoints(viewer.scene, camera, viewer.ceiling).map(({ row, index, glow }) => {
      return { primitive: viewer.scene.primitive(row).id, index, colour: glow.rgb, intensity: glow.intensity };
    }),
  };
}

async function main() {
  const viewer = new Viewer(new States(await readContent()));
  Object.assign(window, { sedris: scripting(viewer) });
  connectControls(viewer);
  connectVariables(viewer);
  connectKeys(viewer);
  followGestures(viewer.canvas, viewer.camera, {
    moved: () => viewer.moved(),
    click: (pixel) => viewer.click(pixel),
    focus: (pixel) => viewer.focus(pixel),
  });
  viewer.frameAll();
  followFragment(viewer);
  viewer.start();
}

main();
