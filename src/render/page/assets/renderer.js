// Draws the geometry with WebGL 2, and finds what is under a pixel.

/**
 * @typedef {{mode: string, exposure: number, markers: boolean, highlightUnlit: boolean}} Settings
 * @typedef {{row: number, depth: number}} Hit
 */

/** How many pixels a click may be from a point or a line. */
const PICK_REACH = 2;
const PICK_SIDE = 2 * PICK_REACH + 1;
const TABLES = ["lights", "rows", "pairs"];

/** How many numbers fill whole rows of a table. @type {(texels: number, parts: number) => number} */
const tableLength = (texels, parts) => Math.ceil((texels || 1) / TABLE_WIDTH) * TABLE_WIDTH * parts;

class Renderer {
  /** @param {WebGL2RenderingContext} gl @param {Scene} scene */
  constructor(gl, scene) {
    this.gl = gl;
    this.scene = scene;
    this.depthProgram = this.#link(DEPTH_SHADER);
    this.pickProgram = this.#link(PICK_SHADER);
    this.lightProgram = this.#link(LIGHT_SHADER);
    /** Triangles first, so that segments and points lie on them. */
    this.batches = scene.geometry.map((kind) => this.#batch(kind)).reverse();
    this.longestEdge = scene.longestEdge();
    this.pickBuffer = this.#pickBuffer();
    this.textures = TABLES.map(() => gl.createTexture());

    const lights = new Float32Array(tableLength(scene.lights.length * TEXELS_PER_LIGHT, 4));
    scene.lights.forEach((light, at) => lights.set(lightTexels(light), at * TEXELS_PER_LIGHT * 4));
    this.#upload("lights", lights, gl.RGBA32F, gl.RGBA);

    const pairs = new Uint32Array(tableLength(scene.pairLights.length, 1));
    this.rows = new Uint32Array(tableLength(scene.rowCount, 4));
    for (let row = 0, end = 0; row < scene.rowCount; row++) {
      const start = end;
      for (const { light } of scene.lightsOf(row)) pairs[end++] = light;
      const [red, green, blue] = scene.colours.subarray(row * 3, row * 3 + 3);
      this.rows.set([start, end, red | (green << 8) | (blue << 16)], row * 4);
    }
    this.#upload("pairs", pairs, gl.R32UI, gl.RED_INTEGER);
  }

  /** Tints these rows and no others. @param {number[]} rows */
  mark(rows) {
    for (let row = 0; row < this.scene.rowCount; row++) this.rows[row * 4 + 3] = 0;
    for (const row of rows) this.rows[row * 4 + 3] = 1;
    this.#upload("rows", this.rows, this.gl.RGBA32UI, this.gl.RGBA_INTEGER);
  }

  /** @param {Camera} camera @param {Settings} settings @param {number} tint How strongly marks show. */
  draw(camera, settings, tint) {
    const { gl } = this;
    const uniform = this.#use(this.lightProgram);
    TABLES.forEach((name, unit) => gl.uniform1i(uniform(name), unit));
    gl.uniform1i(uniform("mode"), MODES.indexOf(settings.mode));
    gl.uniform1i(uniform("highlightUnlit"), +settings.highlightUnlit);
    gl.uniform1i(uniform("hasLights"), this.scene.lights.length);
    gl.uniform1f(uniform("exposure"), settings.exposure);
    gl.uniform1f(uniform("stripeWidth"), 10 * devicePixelRatio);
    gl.uniform1f(uniform("tint"), tint);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearBufferfv(gl.COLOR, 0, [...PALETTE.background.map((part) => part / 255), 1]);
    this.#paint(this.lightProgram, camera, devicePixelRatio);
  }

  /** @param {Camera} camera @param {number[]} pixel @returns {?Hit} */
  pick(camera, [x, y]) {
    const { gl } = this;
    const [width, height] = [camera.width, camera.height].map(Math.round);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.pickBuffer);
    gl.viewport(PICK_REACH - Math.floor(x), PICK_REACH + 1 + Math.floor(y) - height, width, height);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    this.#paint(this.pickProgram, camera, 1);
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
   * @param {WebGLProgram} program @param {Camera} camera @param {number} density
   */
  #paint(program, camera, density) {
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
    this.#pass(this.depthProgram, this.batches[0], camera, 1 - slack, density);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.colorMask(true, true, true, true);

    gl.depthMask(false);
    for (const batch of this.batches) {
      // A point or a line is wider than its place, and would sink into the surface that it is on.
      const pull = batch.order < 3 ? 1 + 6 / camera.focal : 1;
      this.#pass(program, batch, camera, pull, density);
    }
  }

  /**
   * @param {WebGLProgram} program
   * @param {{order: number, count: number, array: WebGLVertexArrayObject}} batch
   * @param {Camera} camera
   * @param {number} pull Depths are tested as if divided by this.
   * @param {number} density Pixels of the buffer for each CSS pixel.
   */
  #pass(program, { order, count, array }, camera, pull, density) {
    if (count === 0) return;
    const { gl } = this;
    const uniform = this.#use(program);
    gl.uniform3fv(uniform("target"), camera.target);
    gl.uniformMatrix3fv(uniform("axes"), false, camera.axes.flat());
    gl.uniform2f(uniform("lens"), (2 * camera.focal) / camera.width, (2 * camera.focal) / camera.height);
    gl.uniform1f(uniform("range"), camera.distance);
    gl.uniform1f(uniform("near"), camera.near * pull);
    gl.uniform1f(uniform("pointSize"), 3 * density);
    gl.uniform1i(uniform("order"), order);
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
    [corners, cornerRows].forEach((values, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      if (values === corners) gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
      else gl.vertexAttribIPointer(location, 1, gl.UNSIGNED_INT, 0, 0);
    });
    return { order, count, array };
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

  /**
   * @param {string} table @param {Float32Array | Uint32Array} values
   * @param {number} storage @param {number} format
   */
  #upload(table, values, storage, format) {
    const { gl } = this;
    const unit = TABLES.indexOf(table);
    const height = values.length / TABLE_WIDTH / (format === gl.RED_INTEGER ? 1 : 4);
    const type = values instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_INT;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, this.textures[unit]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, storage, TABLE_WIDTH, height, 0, format, type, values);
  }
}

