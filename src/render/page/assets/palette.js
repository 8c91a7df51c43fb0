// The modes, and the colours that stand for things in the picture and in its legend.

const MODES = ["colour", "light", "count", "shadows", "lux"];

/** Red, green and blue from 0 to 255. */
const PALETTE = {
  background: [7, 9, 13],
  selected: [92, 208, 255],
  unlit: [236, 72, 153],
  invalid: [255, 92, 138],
  /** For 0, 1, 2, 3 to 4, 5 to 8, 9 to 16 and more lights. */
  counts: [[38, 43, 56], [62, 74, 137], [44, 123, 152], [40, 168, 132], [122, 209, 81], [253, 231, 37], [255, 250, 225]],
  /** The map's bands. The first is for all light below the lowest level. */
  lux: [
    [43, 11, 87], [79, 13, 108], [114, 26, 110], [149, 38, 103], [183, 53, 87],
    [213, 74, 65], [237, 105, 37], [250, 148, 7], [250, 198, 45], [246, 250, 150],
  ],
};
const COUNT_NAMES = ["no light", "1", "2", "3–4", "5–8", "9–16", "17 or more"];

/**
 * The lux at which each band but the first begins: 1, 2 or 5 times a power of ten. The last is the
 * highest that is not above what the exposure brings to 1.
 * @type {(scene: Scene, exposure: number) => number[]}
 */
function luxLevels(scene, exposure) {
  const top = (scene.data.luxScale / exposure) * (1 + 1e-9);
  /** @type {(step: number) => number} */
  const level = (step) => Number(`${[1, 2, 5][((step % 3) + 3) % 3]}e${Math.floor(step / 3)}`);
  const first = 3 * Math.floor(Math.log10(top));
  const last = [2, 1].map((step) => first + step).find((step) => level(step) <= top) ?? first;
  return PALETTE.lux.slice(1).map((_, at, { length }) => level(last + 1 + at - length));
}
