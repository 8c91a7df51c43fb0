// Holds the settings and the selection, and keeps the picture and the panels in step with them.

class Viewer {
  /** Null while there is no WebGL. @type {?Renderer} */
  renderer = null;
  /** @type {?Place} */
  place = null;
  /** The rows of `place`. @type {number[]} */
  #marked = [];
  /** @type {Polyline[]} */
  #outline = [];
  /** The point that the selection is about. @type {?Vector} */
  #ringed = null;
  /** The frame that has been asked for. @type {?Promise<void>} */
  #frame = null;

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
    this.camera = new Camera(scene);
    this.overlay = new Overlay(/** @type {HTMLCanvasElement} */ (byId("overlay")), scene, this.camera);
    this.details = new Details(scene, (place) => this.visit(place));
    this.lists = new Lists(scene, (place, finding) => this.visit(place, finding));
    /** @type {Settings} */
    this.settings = { mode: "colour", exposure: scene.exposure(), markers: true, highlightUnlit: false };

    this.canvas.addEventListener("webglcontextlost", (event) => {
      // Without this the browser never gives the context back.
      event.preventDefault();
      this.#stopDrawing("The browser has taken WebGL away.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => this.#startDrawing());
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.select(null);
    this.#startDrawing();
  }

  /** Draws once at the next frame, however often it is asked. */
  redraw() {
    this.#frame ??= new Promise(requestAnimationFrame).then(() => {
      this.#frame = null;
      this.#draw();
    });
    return this.#frame;
  }

  /** @param {Angles} [angles] */
  frameAll(angles) {
    this.#measure();
    this.camera.turnTo(angles ?? this.camera.openingAngles());
    this.camera.frame(this.scene.extent());
    return this.redraw();
  }

  /** Frames the selection with some of its surroundings. */
  frameSelection() {
    if (!this.place) return;
    const { scene, camera } = this;
    const light = scene.lights[this.place.light ?? -1];
    const ball = light && ballOf(light);
    if (!light) camera.frame(scene.corners(this.#marked));
    else if (ball && ball.radius < scene.size) camera.frame(this.#outline.flat());
    else camera.frame([...scene.extent(), ...(ball ? [ball.position] : [])]);
    camera.zoom(this.place.row === undefined ? 1.25 : 2);
    this.redraw();
  }

  /** Selects a place and goes there. @param {?Place} place @param {Finding} [finding] */
  visit(place, finding) {
    this.select(place);
    if (finding) byId("details").prepend(...this.details.finding(finding));
    this.frameSelection();
  }

  /** @param {?Place} place @param {?Vector} clicked */
  select(place, clicked = null) {
    const { scene, details } = this;
    const { row, light, branch } = place ?? {};
    this.place = place;
    this.#marked = place ? scene.rowsOf(place) : [];
    this.#outline = [];
    this.#ringed = null;
    let text;
    if (row !== undefined) {
      this.#outline = rowOutline(scene, row);
      this.#ringed = clicked ?? scene.centreOf(row);
      text = details.row(row, clicked);
    } else if (light !== undefined) {
      this.#outline = zoneOutline(scene, scene.lights[light]);
      this.#ringed = ballOf(scene.lights[light])?.position ?? null;
      text = details.light(light, this.#marked);
    } else {
      text = branch === undefined ? details.summary() : details.branch(branch, this.#marked);
    }
    byId("details").replaceChildren(...text);
    byId("details").parentElement?.scrollTo(0, 0);
    this.lists.markCurrent(light);
    this.renderer?.mark(this.#marked);
    this.redraw();
  }

  /** Selects the marker at a pixel, or else the primitive. @param {number[]} pixel */
  click(pixel) {
    const lights = this.settings.markers ? this.overlay.lightsAt(pixel) : [];
    // Lights often share a place, so each further click takes the next.
    const next = (lights.indexOf(this.place?.light ?? -1) + 1) % lights.length;
    if (lights.length) return this.select({ light: lights[next] });
    const hit = this.renderer?.pick(this.camera, pixel);
    if (hit) this.select({ row: hit.row }, this.camera.pointAt(pixel, hit.depth));
    else this.select(null);
  }

  /** Puts the camera's target as deep as the surface at a pixel. @param {number[]} pixel */
  focus(pixel) {
    const hit = this.renderer?.pick(this.camera, pixel);
    if (hit) this.camera.focus(hit.depth);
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
    const { camera, settings } = this;
    this.#measure();
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    for (const canvas of [this.canvas, this.overlay.pen.canvas]) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    // One row has its outline, so it needs no tint where the colours are readings.
    const isReading = this.place?.row !== undefined && settings.mode !== "colour";
    this.renderer.draw(camera, settings, isReading ? 0 : 0.16);
    this.overlay.draw(settings.markers, this.#outline, this.#ringed);
    document.body.dataset.state = "ready";
  }
}

