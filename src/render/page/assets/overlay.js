// What is drawn flat over the geometry: markers, the selection's outline, north and the scale.

const INK = "#aab5c5";
/** How many pixels a click may be from a marker's edge. */
const MARKER_REACH = 2;

class Overlay {
  /** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Camera} camera */
  constructor(canvas, scene, camera) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.scene = scene;
    this.camera = camera;
  }

  /** @param {boolean} markers @param {Polyline[]} outline @param {?Vector} ringed */
  draw(markers, outline, ringed) {
    const { pen, camera } = this;
    pen.reset();
    pen.scale(pen.canvas.width / camera.width, pen.canvas.height / camera.height);
    pen.font = "12px system-ui, sans-serif";
    pen.lineCap = "round";
    if (markers) this.#drawMarkers();
    this.#drawSelection(outline, ringed);
    pen.strokeStyle = pen.fillStyle = INK;
    this.#drawScale();
    if (this.scene.data.geographic) this.#drawNorth();
  }

  /** The lights whose markers are at a pixel, nearest first. @param {number[]} pixel */
  lightsAt(pixel) {
    const near = this.#markers().map((it) => ({ ...it, gap: between(it.pixel, pixel) }));
    return near
      .filter(({ gap, radius }) => gap <= radius + MARKER_REACH)
      .sort((a, b) => a.gap - b.gap)
      .map(({ light }) => light);
  }

  /** The lights that are in the picture. */
  #markers() {
    const { camera } = this;
    return this.scene.lights.map(ballOf).flatMap((ball, light) => {
      if (!ball) return [];
      const seen = camera.see(ball.position);
      const [x, y] = camera.pixelOf(seen);
      const shows = seen[2] > 0 && x >= 0 && y >= 0 && x <= camera.width && y <= camera.height;
      // Small from afar, so that a marker does not hide its own pool.
      const radius = clamp((ball.radius * camera.focal) / seen[2] / 8, 1.6, 4);
      return shows ? [{ light, pixel: [x, y], radius }] : [];
    });
  }

  #drawMarkers() {
    const { pen } = this;
    for (const { light, pixel, radius } of this.#markers()) {
      const { state, colours } = this.scene.lights[light];
      pen.beginPath();
      pen.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
      pen.strokeStyle = state === "on" ? "#0009" : "#8d99ab";
      pen.stroke();
      if (state !== "on") continue;
      pen.fillStyle = cssColour(hueOf(colours.diffuse));
      pen.fill();
    }
  }

  /** @param {Polyline[]} outline @param {?Vector} ringed */
  #drawSelection(outline, ringed) {
    const { pen, camera } = this;
    const near = camera.distance / 1000;
    pen.beginPath();
    for (const line of outline) {
      const seen = line.map((point) => camera.see(point));
      for (let at = 1; at < seen.length; at++) {
        const [close, far] = [seen[at - 1], seen[at]].sort((a, b) => a[2] - b[2]);
        if (far[2] <= near) continue;
        const cut = close[2] < near ? (near - close[2]) / (far[2] - close[2]) : 0;
        const [from, to] = [along(close, minus(far, close), cut), far].map((end) => camera.pixelOf(end));
        pen.moveTo(from[0], from[1]);
        pen.lineTo(to[0], to[1]);
      }
    }
    const centre = ringed && camera.see(ringed);
    if (centre && centre[2] > 0) {
      const [x, y] = camera.pixelOf(centre);
      pen.moveTo(x + 8, y);
      pen.arc(x, y, 8, 0, 2 * Math.PI);
    }
    pen.strokeStyle = cssColour(PALETTE.selected);
    pen.lineWidth = 1.25;
    pen.stroke();
  }

  /** It holds at the target's depth. */
  #drawScale() {
    const { pen, camera } = this;
    const most = (120 * camera.distance) / camera.focal;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((step) => step * power <= most) ?? 1);
    const [left, right, y] = [16, 16 + (120 * length) / most, camera.height - 16];
    pen.stroke(new Path2D(`M${left} ${y - 4} V${y} H${right} v-4`));
    pen.fillText(metres(length), left + 5, y - 7);
  }

  #drawNorth() {
    const { pen, camera } = this;
    // Seen from below, the ground turns the other way.
    const turn = camera.pitch < 0 ? Math.PI - camera.yaw : camera.yaw;
    pen.translate(camera.width - 38, 38);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillText("N", 23 * Math.sin(turn), -23 * Math.cos(turn));
    pen.rotate(turn);
    pen.fill(new Path2D("M0 -14 L7 10 L0 5 L-7 10 Z"));
  }
}

