// Draws the geometry with WebGL 2, and finds what is under a pixel.

/**
 * @typedef {{mode: string, exposure: number, cut: ?number, markers: boolean, highlightUnlit: boolean}} Settings
 * @typedef {{row: number, depth: number}} Hit
 * @typedef {{order: number, count: number, array: WebGLVertexArrayObject, buffers: WebGLBuffer[]}} Batch
 */

/** How many pixels a click may be from a point or a line. */
const PICK_REACH = 2;
const PICK_SIDE = 2 * PICK_REACH + 1;
const TABLES = ["lights", "rows", "lists", "triangles", "looks", "texels", "nodes"];

class Renderer {
  /** Triangles first, so that segments and points lie on them. @type {Batch[]} */
  batches = [];
  rows = new Uint32Array();
  longestEdge = 0;
  /** Whose tree is in the table of nodes. @type {?Scene} */
  #shadowed = null;

  /** @param {WebGL2RenderingContext} gl @param {Scene} scene */
  constructor(gl, scene) {
    this.gl = gl;
    this.scene = scene;
    this.depthProgram = this.#link(DEPTH_SHADER);
    this.pickProgram = this.#link(PICK_SHADER);
    this.hiddenProgram = this.#link(HIDDEN_SHADER);
    /** Without and with shadows, so that the other modes do not pay for them. */
    this.lightPrograms = [false, true].map((hasShadows) => this.#link(lightShader(hasShadows)));
    this.pickBuffer = this.#pickBuffer();
    this.textures = TABLES.map(() => gl.createTexture());
    this.#upload("nodes", new Float32Array(tableLength(0, 4)));
    this.load(scene);
  }

  /** It must be followed by `mark`. @param {Scene} scene */
  load(scene) {
    for (const { array, buffers } of this.batches) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
    const { rows, lists } = listTables(scene);
    Object.assign(this, { scene, rows, longestEdge: scene.longestEdge() });
    this.batches = scene.geometry.map((kind) => this.#batch(kind)).reverse();
    const tables = { lights: lightTable(scene), lists, ...skinTables(scene.skin) };
    for (const [name, values] of Object.entries(tables)) this.#upload(name, values);
  }

  /** Tints these rows and no others. @param {number[]} rows */
  mark(rows) {
    for (let row = 0; row < this.scene.rowCount; row++) this.rows[row * 4 + 3] = 0;
    for (const row of rows) this.rows[row * 4 + 3] = 1;
    this.#upload("rows", this.rows);
  }

  /**
   * @param {Camera} camera @param {number} ceiling @param {Settings} settings
   * @param {number} tint How strongly marks show.
   */
  draw(camera, ceiling, { mode, exposure, highlightUnlit }, tint) {
    const { gl, scene } = this;
    const hasShadows = mode === "shadows" || mode === "lux";
    if (hasShadows && this.#shadowed !== scene) {
      this.#upload("nodes", nodeTable(scene.blockers));
      this.#shadowed = scene;
    }
    const [program, [low, high]] = [this.lightPrograms[+hasShadows], scene.data.bounds];
    const uniform = this.#use(program);
    gl.uniform1i(uniform("mode"), MODES.indexOf(mode));
    gl.uniform1i(uniform("highlightUnlit"), +highlightUnlit);
    gl.uniform1i(uniform("hasLights"), scene.lights.length);
    gl.uniform1ui(uniform("rowCount"), scene.rowCount);
    gl.uniform1ui(uniform("nodeCount"), hasShadows ? scene.blockers.count : 0);
    gl.uniform4f(uniform("grid"), low[0], low[1], high[0] - low[0] || 1, high[1] - low[1] || 1);
    gl.uniform1fv(uniform("levels"), luxLevels(scene, exposure));
    gl.uniform1f(uniform("rounding"), 4 * scene.rounding);
    gl.uniform1f(uniform("exposure"), exposure);
    gl.uniform1f(uniform("tint"), tint);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearBufferfv(gl.COLOR, 0, [...PALETTE.background.map((part) => part / 255), 1]);
    this.#paint(program, camera, ceiling, devicePixelRatio);
    if (!highlightUnlit) return;
    gl.depthFunc(gl.GREATER);
    for (const batch of this.batches) this.#pass(this.hiddenProgram, batch, camera, ceiling, 1, devicePixelRatio);
  }

  /** @param {Camera} camera @param {number} ceiling @param {number[]} pixel @returns {?Hit} */
  pick(camera, ceiling, [x, y]) {
    const { gl } = this;
    const [width, height] = [camera.width, camera.height].map(Math.round);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.pickBuffer);
    gl.viewport(PICK_REACH - Math.floor(x), PICK_REACH + 1 + Math.floor(y) - height, width, height);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    this.#paint(this.pickProgram, camera, ceiling, 1);
    const texels = new Uint32Array(PICK_SIDE ** 2 * 4);
    gl.readPixels(0, 0, PICK_SIDE, PICK_SIDE, gl.RGBA_INTEGER, gl.UNSIGNED_INT, texels);

    const depths = new Float32Array(texels.buffer);
    const hits = Array.from({ length: PICK_SIDE ** 2 }, (_, at) => ({
      order: texels[at * 4],
      row: texels[at * 4 + 1],
      depth: depths[at * 4 + 2],
      offset: Math.hypot((at % PICK_SIDE) - PICK_REACH, Math.floor(at / PICK_SIDE) - PICK_REACH),
    }));
    // Points and lines win over polygons, or nobody could hit them.
    return hits.filter((hit) => hit.order).sort((a, b) => a.order - b.order || a.offset - b.offset)[0] ?? null;
  }

  /**
   * The first pass lays down the nearest surface, pushed back by more than rounding can move it.
   * The second paints whatever is in front of that, in the order of the rows. So among coplanar
   * polygons the last one wins, however many they are, and hidden ones are never lit.
   * @param {WebGLProgram} program @param {Camera} camera @param {number} ceiling @param {number} density
   */
  #paint(program, camera, ceiling, density) {
    const { gl } = this;
    // Corners are rounded in proportion to the scene, and cuts at the near plane to their edge.
    const rounding = this.scene.size / camera.distance + this.longestEdge / camera.near;
    const slack = Math.min(1e-5 + 2e-7 * rounding, 0.5);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.polygonOffset(0.25, 4);

    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.colorMask(false, false, false, false);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    this.#pass(this.depthProgram, this.batches[0], camera, ceiling, 1 - slack, density);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.colorMask(true, true, true, true);

    gl.depthMask(false);
    for (const batch of this.batches) {
      // A point or a line is wider than its place, and would sink into the surface that it is on.
      const pull = batch.order < 3 ? 1 + 6 / camera.focal : 1;
      this.#pass(program, batch, camera, ceiling, pull, density);
    }
  }

  /**
   * @param {WebGLProgram} program
   * @param {Batch} batch
   * @param {Camera} camera
   * @param {number} ceiling
   * @param {number} pull Depths are tested as if divided by this.
   * @param {number} density Pixels of the buffer for each CSS pixel.
   */
  #pass(program, { order, count, array }, camera, ceiling, pull, density) {
    if (count === 0) return;
    const { gl } = this;
    const uniform = this.#use(program);
    gl.uniform3fv(uniform("target"), camera.target);
    gl.uniformMatrix3fv(uniform("axes"), false, camera.axes.flat());
    gl.uniform2f(uniform("lens"), (2 * camera.focal) / camera.width, (2 * camera.focal) / camera.height);
    gl.uniform1f(uniform("range"), camera.distance);
    gl.uniform1f(uniform("near"), camera.near * pull);
    gl.uniform1f(uniform("pointSize"), 3 * density);
    gl.uniform1f(uniform("stripeWidth"), 10 * density);
    gl.uniform1f(uniform("ceiling"), ceiling);
    gl.uniform1i(uniform("order"), order);
    TABLES.forEach((name, unit) => gl.uniform1i(uniform(name), unit));
    gl.bindVertexArray(array);
    gl.drawArrays([gl.POINTS, gl.LINES, gl.TRIANGLES][order - 1], 0, count);
  }

  /** @param {WebGLProgram} program @returns {(name: string) => ?WebGLUniformLocation} */
  #use(program) {
    this.gl.useProgram(program);
    return (name) => this.gl.getUniformLocation(program, name);
  }

  /** @param {string} fragmentShader */
  #link(fragmentShader) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = [VERTEX_SHADER, fragmentShader].map((source, stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
    throw new Error([...shaders.map((it) => gl.getShaderInfoLog(it)), gl.getProgramInfoLog(program)].join(" "));
  }

  /** @param {Scene["geometry"][number]} kind */
  #batch({ order, corners, rows }) {
    const { gl } = this;
    const [array, count] = [gl.createVertexArray(), rows.length * order];
    const cornerRows = new Uint32Array(count).map((_, corner) => rows[Math.floor(corner / order)]);
    gl.bindVertexArray(array);
    const buffers = [corners, cornerRows].map((values, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      if (values === corners) gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
      else gl.vertexAttribIPointer(location, 1, gl.UNSIGNED_INT, 0, 0);
      return buffer;
    });
    return { order, count, array, buffers };
  }

  #pickBuffer() {
    const { gl } = this;
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const [format, slot] of [[gl.RGBA32UI, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, PICK_SIDE, PICK_SIDE);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, slot, gl.RENDERBUFFER, buffer);
    }
    return framebuffer;
  }

  /** @param {string} table @param {Float32Array | Uint32Array | Uint8Array} values */
  #upload(table, values) {
    const { gl } = this;
    const unit = TABLES.indexOf(table);
    const [storage, format, type] = {
      rows: [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT],
      lists: [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT],
      texels: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
    }[table] ?? [gl.RGBA32F, gl.RGBA, gl.FLOAT];
    const height = values.length / TABLE_WIDTH / (format === gl.RED_INTEGER ? 1 : 4);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, this.textures[unit]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, storage, TABLE_WIDTH, height, 0, format, type, values);
  }
}

