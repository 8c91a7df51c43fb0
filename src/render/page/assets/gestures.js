// Mouse, touch and keys, turned into moves of the camera.

/** How many pixels a press may wander and still be a click. */
const CLICK_SLACK = 4;
/** How many pixels of drag an arrow key stands for. */
const KEY_STEP = 30;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 0.8, "=": 0.8, "-": 1.25 };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{
 *   moved: () => void, click: (pixel: number[]) => void, focus: (pixel: number[]) => void,
 * }} on `focus` comes before a pan or a zoom, so that it can hold the surface under the pointer.
 */
function followGestures(canvas, camera, on) {
  /** The pointers that are down. @type {Map<number, number[]>} */
  const pointers = new Map();
  let travel = 0;
  let lastWheel = { pixel: [0, 0], time: -Infinity };

  /** @type {(event: MouseEvent) => number[]} */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @type {(event: PointerEvent) => boolean} */
  const pans = (event) => event.shiftKey || event.buttons > 1 || pointers.size > 1;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.classList.remove("steered");
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    travel = pointers.size > 1 ? Infinity : 0;
    if (pans(event)) on.focus(pixelOf(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    travel += between(from, to);
    if (travel <= CLICK_SLACK) return;
    const [right, down] = minus(to, from);
    const other = [...pointers.values()].find((pixel) => pixel !== to);
    if (other) camera.zoom((between(from, other) || 1) / (between(to, other) || 1), along(from, minus(other, from), 0.5));
    if (pans(event)) camera.pan(right / pointers.size, down / pointers.size);
    else camera.orbit(right, down);
    on.moved();
  });

  canvas.addEventListener("pointerup", (event) => {
    const wasDown = pointers.delete(event.pointerId);
    if (wasDown && event.button === 0 && travel <= CLICK_SLACK) on.click(pixelOf(event));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixel = pixelOf(event);
    // Focusing costs a frame, so one turn of the wheel does it once.
    const isNew = event.timeStamp - lastWheel.time > 500 || between(pixel, lastWheel.pixel) > CLICK_SLACK;
    // Once at a wall, it looks for what is behind.
    if (isNew || camera.distance <= camera.closest) on.focus(pixel);
    lastWheel = { pixel, time: event.timeStamp };
    // A pinch on a touchpad comes as small steps with Control held.
    const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (event.ctrlKey ? 0.01 : 0.002) : 0.06;
    camera.zoom(Math.exp(clamp(event.deltaY * rate, -1, 1)), pixel);
    on.moved();
  }, { passive: false });

  document.addEventListener("keydown", (event) => {
    const [arrow, scale, isEnter] = [ARROWS[event.key], ZOOM_KEYS[event.key], event.key === "Enter"];
    const isOurs = event.target === canvas || event.target === document.body;
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey || !(arrow || scale || isEnter)) return;
    event.preventDefault();
    // The cross that shows where Enter picks is for those who use the keys.
    canvas.classList.add("steered");
    if (isEnter) return on.click([camera.width / 2, camera.height / 2]);
    if (scale) camera.zoom(scale);
    else camera[event.shiftKey ? "pan" : "orbit"](arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    on.moved();
  });
}

