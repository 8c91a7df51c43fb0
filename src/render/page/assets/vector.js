// Vectors of three numbers.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
const minus = (a, b) => a.map((part, axis) => part - b[axis]);

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** Zero stays zero. @type {(vector: Vector) => Vector} */
function unit(vector) {
  const length = Math.hypot(...vector) || 1;
  return vector.map((part) => part / length);
}

/** `from`, moved by `times` steps. @type {(from: Vector, step: Vector, times: number) => Vector} */
const along = (from, step, times) => from.map((part, axis) => part + step[axis] * times);

/** @type {(a: Vector, b: Vector) => number} */
const between = (a, b) => Math.hypot(...minus(a, b));

/** A vector's parts along three axes. @type {(axes: Vector[], vector: Vector) => Vector} */
const intoAxes = (axes, vector) => axes.map((axis) => dot(axis, vector));

/** The inverse of `intoAxes`. @type {(origin: Vector, axes: Vector[], parts: Vector) => Vector} */
const fromAxes = (origin, axes, parts) =>
  axes.reduce((sum, axis, index) => along(sum, axis, parts[index]), origin);

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

