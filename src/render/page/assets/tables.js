// The scene as the tables that the shaders read. A table is a texture, read row by row.

const TABLE_WIDTH = 4096;
const TEXELS_PER_LIGHT = 8;
/** A row with more lights than this finds them through the grid, so that a pixel tries only those near it. */
const LONGEST_LIST = 32;
/** The cells along each side of that grid, and the most that one light is entered in. */
const GRID_SIDE = 256;
const MOST_CELLS = 400;

/** How many numbers fill whole rows of a table. @type {(texels: number, parts: number) => number} */
const tableLength = (texels, parts) => Math.ceil((texels || 1) / TABLE_WIDTH) * TABLE_WIDTH * parts;

/** In the order in which the shaders read them. @type {(light: Light) => number[]} */
function lightTexels({ zone, colours, lux, near }) {
  if (!zone) return [];
  const head = [...colours.diffuse, lux.diffuse, ...colours.ambient, near ?? -1];
  if (zone.kind === "infinite") return [...head, ...zone.direction, -1, zone.factor];
  const { falloff, beam } = zone;
  const [law, factors] = falloff.law === "linear" ? [2, [0, 0, 0]] : [+falloff.windowed, falloff.factors];
  const texels = [...head, ...zone.position, zone.radius, ...factors, law];
  if (!beam) return texels;
  const { axes, fade, halfWidths } = beam;
  const limits = isNarrow(beam) ? halfWidths.map(Math.tan) : halfWidths;
  const dropOff = fade ? [Math.cos(fade[0]), Math.cos(fade[1]), fade[2], 1] : [...beam.rates, 0, 0];
  return [...texels, ...axes[0], limits[0], ...axes[1], limits[1], ...axes[2], isNarrow(beam) ? 1 : 2, ...dropOff];
}

/** @type {(scene: Scene) => Float32Array} */
function lightTable({ lights }) {
  const table = new Float32Array(tableLength(lights.length * TEXELS_PER_LIGHT, 4));
  lights.forEach((light, at) => table.set(lightTexels(light), at * TEXELS_PER_LIGHT * 4));
  return table;
}

/** The lights that may reach each cell of the ground, and last those that are too wide for cells. @param {Scene} scene */
function lightGrid(scene) {
  const [low, high] = scene.data.bounds;
  /** @type {number[][]} */
  const cells = Array.from({ length: GRID_SIDE ** 2 + 1 }, () => []);
  scene.lights.forEach((light, index) => {
    if (light.state !== "on") return;
    const { position, radius } = ballOf(light) ?? { position: low, radius: Infinity };
    const [[left, right], [bottom, top]] = [0, 1].map((axis) => [-1, 1].map((side) => {
      const share = (position[axis] + side * (radius + scene.rounding) - low[axis]) / (high[axis] - low[axis] || 1);
      return clamp(Math.floor(share * GRID_SIDE), 0, GRID_SIDE - 1);
    }));
    if ((right - left + 1) * (top - bottom + 1) > MOST_CELLS) cells[GRID_SIDE ** 2].push(index);
    else for (let y = bottom; y <= top; y++) for (let x = left; x <= right; x++) cells[y * GRID_SIDE + x].push(index);
  });
  return cells;
}

/**
 * `rows` has the start and end of a list in `lists`, for each row and then for each cell of the grid.
 * A row's also has its colour, and whether it is marked. Each list is of lights, in rising order.
 * @param {Scene} scene
 */
function listTables(scene) {
  const isCrowded = scene.pairEnds.some((end, row, ends) => end - (ends[row - 1] ?? 0) > LONGEST_LIST);
  const cells = isCrowded ? lightGrid(scene) : [];
  const lists = new Uint32Array(tableLength(cells.reduce((sum, cell) => sum + cell.length, scene.pairLights.length), 1));
  const rows = new Uint32Array(tableLength(scene.rowCount + cells.length, 4));
  for (let at = 0, end = 0; at < scene.rowCount + cells.length; at++) {
    const list = at < scene.rowCount ? scene.lightsOf(at).map(({ light }) => light) : cells[at - scene.rowCount];
    lists.set(list.sort((a, b) => a - b), end);
    const [red, green, blue] = scene.colours.subarray(at * 3, at * 3 + 3);
    rows.set([end, (end += list.length), red | (green << 8) | (blue << 16)], at * 4);
  }
  return { rows, lists };
}

/**
 * `triangles` has each corner with a spare number, which are its look and first uv, and then the other uvs.
 * `looks` has a tint and an opacity, and then where its picture starts in `texels`, its size, and flags.
 * @param {Skin} skin
 */
function skinTables({ count, corners, lookIndices, uvs, looks, pictures }) {
  const triangles = new Float32Array(tableLength(count * 4, 4));
  for (let at = 0; at < count; at++) {
    for (let part = 0; part < 9; part++) triangles[at * 16 + part + Math.floor(part / 3)] = corners[at * 9 + part];
    triangles[at * 16 + 3] = lookIndices[at];
    if (uvs.length) [7, 11, 12, 13, 14, 15].forEach((to, part) => (triangles[at * 16 + to] = uvs[at * 6 + part]));
  }

  const chains = pictures.map(mipLevels);
  const texels = new Uint8Array(tableLength(chains.flat().reduce((sum, level) => sum + level.texels.length / 4, 0), 4));
  let end = 0;
  const places = chains.map((levels) => {
    const start = end;
    for (const level of levels) {
      texels.set(level.texels, end * 4);
      end += level.texels.length / 4;
    }
    return [start, levels[0].width, levels[0].height];
  });
  const table = new Float32Array(tableLength(looks.length * 2, 4));
  looks.forEach(({ tint, opacity, texture, repeats, hasHoles }, at) => {
    const flags = +repeats[0] + 2 * +repeats[1] + 4 * +hasHoles;
    table.set([...tint, opacity, ...(texture === null ? [] : [...places[texture], flags])], at * 8);
  });
  return { triangles, looks: table, texels };
}

/** @type {(blockers: Blockers) => Float32Array} */
function nodeTable({ nodes }) {
  const table = new Float32Array(tableLength(nodes.length / 4, 4));
  table.set(nodes);
  return table;
}
