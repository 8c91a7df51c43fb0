// What is drawn flat over the geometry: light points, markers, the selection's outline, north and the scale.

const INK = "#aab5c5";
/** How many pixels a click may be from a marker's edge. */
const MARKER_REACH = 2;
const OFF_INK = [205, 214, 228];
/** Among more lights than this, a marker too small for a ring is a plain dot, which is quick to draw. */
const MANY_MARKERS = 2000;
const SMALLEST_RING = 3;

class Overlay {
  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = camera;
  }

  /** @param {boolean} markers @param {number} ceiling @param {Polyline[]} outline @param {?Vector} ringed */
  draw(markers, ceiling, outline, ringed) {
    const { pen, camera } = this;
    pen.reset();
    pen.scale(pen.canvas.width / camera.width, pen.canvas.height / camera.height);
    pen.font = "12px system-ui, sans-serif";
    pen.lineCap = "round";
    this.#drawPoints(seenPoints(camera.scene, camera, ceiling));
    if (markers) this.#drawMarkers();
    this.#drawSelection(outline, ringed);
    pen.strokeStyle = pen.fillStyle = INK;
    this.#drawScale();
    if (camera.scene.data.geographic) this.#drawNorth();
  }

  /** The lights whose markers are at a pixel, nearest first. @param {number[]} pixel */
  lightsAt(pixel) {
    const near = this.#markers().map((it) => ({ ...it, gap: between(it.pixel, pixel) }));
    return near
      .filter(({ gap, radius }) => gap <= radius + MARKER_REACH)
      .sort((a, b) => a.gap - b.gap)
      .map(({ light }) => light);
  }

  /** The lights that are in the picture. Faults go last, so that nothing covers them. */
  #markers() {
    const { camera } = this;
    const markers = camera.scene.lights.flatMap((it, light) => {
      if (!(it.position && camera.shows(it.position))) return [];
      const [seen, isFault] = [camera.see(it.position), !ballOf(it)?.radius];
      // Small from afar, so that a marker does not hide its own pool.
      const radius = isFault ? 5 : clamp(((ballOf(it)?.radius ?? 0) * camera.focal) / seen[2] / 8, 0.7, 4);
      return [{ light, pixel: camera.pixelOf(seen), radius }];
    });
    return markers.sort((a, b) => a.radius - b.radius);
  }

  /** Each has a dark rim and a light inside, so that it shows by day and by night. */
  #drawMarkers() {
    const { pen, camera } = this;
    for (const { light, pixel: [x, y], radius } of this.#markers()) {
      const { state, colours } = camera.scene.lights[light];
      const ink = state === "on" ? hueOf(colours.diffuse) : state === "off" ? OFF_INK : PALETTE.invalid;
      pen.fillStyle = cssColour(ink);
      if (radius < SMALLEST_RING && camera.scene.lights.length > MANY_MARKERS) {
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      const size = Math.max(radius, state === "on" ? 1.6 : SMALLEST_RING);
      const mark = new Path2D(state === "invalid" ? `M${x - size} ${y - size}L${x + size} ${y + size}M${x - size} ${y + size}L${x + size} ${y - size}` : "");
      if (state !== "invalid") mark.arc(x, y, size, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: "#000b", lineWidth: state === "on" ? 1.5 : 3.5 }).stroke(mark);
      if (state === "on") pen.fill(mark);
      else Object.assign(pen, { strokeStyle: pen.fillStyle, lineWidth: 1.5 }).stroke(mark);
    }
    pen.lineWidth = 1;
  }

  /** @param {Sighting[]} sightings */
  #drawPoints(sightings) {
    const { pen, camera } = this;
    for (const { place, diameter, glow } of sightings) {
      const [x, y] = camera.pixelOf(camera.see(place));
      pen.globalAlpha = 0.35 + 0.65 * glow.intensity;
      pen.fillStyle = cssColour(along([0, 0, 0], glow.rgb, 255));
      pen.beginPath();
      pen.arc(x, y, clamp(diameter / 2, 1.75, 6), 0, 2 * Math.PI);
      pen.fill();
    }
    pen.globalAlpha = 1;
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

