// Holds the state, the settings and the selection, and keeps the picture and the panels in step with them.

/** It sends `change` when any of those changes, or the camera does. */
class Viewer extends EventTarget {
  /** Null while there is no WebGL. @type {?Renderer} */
  renderer = null;
  /** @type {?Place} */
  place = null;
  /** Where a selected row was clicked. @type {?Spot} */
  spot = null;
  /** The rows of `place`. @type {number[]} */
  #marked = [];
  /** @type {Polyline[]} */
  #outline = [];
  /** The point that the selection is about. @type {?Vector} */
  #ringed = null;
  /** Frames again what was last framed, unless the camera has been moved since. @type {?() => void} */
  #reframe = null;
  /** The frame that has been asked for. @type {?Promise<void>} */
  #frame = null;

  /** @param {States} states */
  constructor(states) {
    super();
    const { mode, exposure, cut } = states.content.opening;
    this.states = states;
    this.scene = states.enter(states.values);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
    this.camera = new Camera(this.scene);
    this.overlay = new Overlay(/** @type {HTMLCanvasElement} */ (byId("overlay")), this.camera);
    this.lists = new Lists(this.scene, (place, finding) => this.visit(place, finding));
    /** @type {Settings} */
    this.settings = { mode, exposure, cut, markers: true, highlightUnlit: false };
    this.select(null);
  }

  /** The height in the view above which all is cut away. */
  get ceiling() {
    const { cut } = this.settings;
    return cut === null ? FAR : this.scene.data.bounds[0][2] + cut + this.scene.rounding;
  }

  start() {
    this.canvas.addEventListener("webglcontextlost", (event) => {
      // Without this the browser never gives the context back.
      event.preventDefault();
      this.#stopDrawing("The browser has taken WebGL away.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => this.#startDrawing());
    new ResizeObserver(() => {
      this.#measure();
      this.#reframe?.();
      this.redraw();
    }).observe(this.canvas);
    this.#startDrawing();
    this.canvas.focus({ preventScroll: true });
  }

  /** Draws once at the next frame, however often it is asked. */
  redraw() {
    this.#frame ??= new Promise(requestAnimationFrame).then(() => {
      this.#frame = null;
      this.dispatchEvent(new Event("change"));
      this.#draw();
    });
    return this.#frame;
  }

  /** Follows a move of the camera. */
  moved() {
    this.#reframe = null;
    return this.redraw();
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    const { mode, exposure, cut } = { ...this.settings, ...changes };
    if (!MODES.includes(mode)) throw new RangeError(`mode must be one of ${MODES.join(", ")}`);
    if (!(Number.isFinite(exposure) && exposure > 0)) throw new RangeError("exposure must be a number above 0");
    if (!(cut === null || Number.isFinite(cut))) throw new RangeError("cut must be a number or null");
    Object.assign(this.settings, changes);
    return this.redraw();
  }

  /** Shows another state. The camera and the selection stay, if what is selected does. @param {Value[]} values */
  enter(values) {
    const { scene: before, place, spot, states, camera } = this;
    if (states.find(values) === states.find(states.values)) return;
    const scene = (this.scene = camera.scene = states.enter(values));
    /** @type {(point: Vector) => Vector} */
    const carried = (point) => scene.toView(before.fromView(point));
    camera.target = carried(camera.target);
    this.#reframe = null;
    this.lists.show(scene);
    this.renderer?.load(scene);
    const same = place && scene.counterpart(place, before);
    const [row, point] = [same?.row, spot && carried(spot.point)];
    // A Variable may have moved the primitive from under the spot.
    const stays = row !== undefined && spot && between(scene.centreOf(row), carried(before.centreOf(spot.row))) < CLEARANCE + 4 * scene.rounding;
    this.select(same, stays && point ? { ...spot, row, point } : null);
  }

  /** @param {Angles} [angles] */
  frameAll(angles) {
    this.#measure();
    this.camera.turnTo(angles ?? this.camera.openingAngles());
    const { region } = this.states.content.opening;
    this.#reframe = () => this.camera.frame(region?.map((corner) => this.scene.toView(corner)) ?? this.scene.extent());
    this.#reframe();
    return this.redraw();
  }

  /** Frames the selection with some of its surroundings. */
  frameSelection() {
    const { scene, camera, place } = this;
    if (!place) return;
    const light = scene.lights[place.light ?? -1];
    const radius = (light && ballOf(light)?.radius) || 0;
    this.#reframe = () => {
      if (!light) camera.frame(scene.corners(this.#marked));
      else if (!light.position || radius >= scene.size) camera.frame([...scene.extent(), ...(light.position ? [light.position] : [])]);
      // A zone too small to see would fill the view with one surface.
      else camera.frame([...this.#outline.flat(), ...scene.surroundings(light.position, radius)]);
      camera.zoom(place.row === undefined ? 1.25 : 2);
    };
    this.#reframe();
    this.redraw();
  }

  /** Selects a place, goes there, and puts the focus on what is said of it. @param {?Place} place @param {Finding} [finding] */
  visit(place, finding) {
    const wasInDetails = byId("details").contains(document.activeElement);
    this.select(place);
    if (finding) byId("details").prepend(...findingDetails(finding));
    this.frameSelection();
    if (place?.row !== undefined) this.#uncover(this.scene.centreOf(place.row));
    // Where the panels are stacked, the list that was used is below both the view and the details.
    this.canvas.scrollIntoView();
    if (wasInDetails) byId("details").focus({ preventScroll: true });
  }

  /** @param {?Place} place @param {?Spot} spot */
  select(place, spot = null) {
    const { scene } = this;
    const { row, light, branch } = place ?? {};
    const details = new Details(scene, (next) => this.visit(next));
    Object.assign(this, { place, spot });
    this.#marked = place ? scene.rowsOf(place) : [];
    this.#outline = [];
    this.#ringed = null;
    let text;
    if (row !== undefined) {
      this.#outline = rowOutline(scene, row);
      this.#ringed = spot?.point ?? scene.centreOf(row);
      text = details.row(row, spot);
    } else if (light !== undefined) {
      this.#outline = zoneOutline(scene, scene.lights[light]);
      this.#ringed = scene.lights[light].position;
      text = details.light(light, this.#marked);
    } else {
      text = branch === undefined ? details.summary() : details.branch(branch, this.#marked);
    }
    if (byId("details").contains(document.activeElement)) byId("details").focus({ preventScroll: true });
    byId("details").replaceChildren(...text);
    byId("details").parentElement?.scrollTo(0, 0);
    this.lists.markCurrent(place);
    this.renderer?.mark(this.#marked);
    this.redraw();
  }

  /** Selects the marker at a pixel, or else the spot. @param {number[]} pixel */
  click(pixel) {
    const { camera } = this;
    const lights = this.settings.markers ? this.overlay.lightsAt(pixel) : [];
    // Lights often share a place, so each further click takes the next.
    const next = (lights.indexOf(this.place?.light ?? -1) + 1) % lights.length;
    if (lights.length) return this.select({ light: lights[next] });
    const hit = this.renderer?.pick(camera, this.ceiling, pixel);
    if (!hit) return this.select(null);
    const about = camera.pointAt(pixel, hit.depth);
    this.select({ row: hit.row }, spotOn(this.scene, hit.row, { start: camera.eye, way: unit(minus(about, camera.eye)) }, about));
  }

  /** Puts the camera's target as deep as the surface at a pixel. @param {number[]} pixel */
  focus(pixel) {
    const hit = this.renderer?.pick(this.camera, this.ceiling, pixel);
    if (hit) this.camera.focus(hit.depth);
  }

  /** If a point is hidden, cuts away the roof over it and looks down past the walls. @param {Vector} point */
  #uncover(point) {
    const { scene, camera } = this;
    if (point[2] > this.ceiling) this.settings.cut = null;
    if (!scene.hider(point, camera.eye, this.ceiling)) return;
    camera.turnTo({ yaw: camera.yaw, pitch: 1.25 });
    this.frameSelection();
    const roof = scene.hider(point, along(point, [0, 0, 1], scene.size), this.ceiling);
    if (roof) this.settings.cut = point[2] + 0.9 * roof.distance - scene.data.bounds[0][2];
  }

  #startDrawing() {
    // The buffer is kept so that the picture can be saved or read after its frame.
    const gl = this.canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
    if (!gl) return this.#stopDrawing("This browser offers no WebGL 2.");
    try {
      this.renderer = new Renderer(gl, this.scene);
    } catch (error) {
      return this.#stopDrawing(`WebGL failed (${error}).`);
    }
    this.renderer.mark(this.#marked);
    byId("notice").hidden = true;
    byId("controls").toggleAttribute("disabled", false);
    this.redraw();
  }

  /** @param {string} cause */
  #stopDrawing(cause) {
    this.renderer = null;
    byId("notice").textContent = `${cause} The scene cannot be drawn, but the lists and details still work.`;
    byId("notice").hidden = false;
    byId("controls").toggleAttribute("disabled", true);
    document.body.dataset.state = "no-webgl";
  }

  #measure() {
    const { width, height } = this.canvas.getBoundingClientRect();
    Object.assign(this.camera, { width: width || 1, height: height || 1 });
  }

  #draw() {
    if (!this.renderer) return;
    const { camera, settings, ceiling } = this;
    this.#measure();
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    for (const canvas of [this.canvas, this.overlay.pen.canvas]) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    // One row has its outline, so it needs no tint, which would spoil its colours as readings.
    this.renderer.draw(camera, ceiling, settings, this.place?.row === undefined ? 0.16 : 0);
    this.overlay.draw(settings.markers, ceiling, this.#outline, this.#ringed);
    document.body.dataset.state = "ready";
  }
}
