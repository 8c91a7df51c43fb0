// The states that the page carries: each is the opening data with some of its parts replaced.

/**
 * @typedef {boolean | number | null} Value Null if the Variable is not set.
 * @typedef {{name: string, value: Value, offered: Value[]}} Variable
 * @typedef {{values: Value[], changes: Record<string, number>}} State
 * @typedef {{mode: string, exposure: number, cut: ?number, region: ?Vector[]}} Opening
 * @typedef {{
 *   data: Data, opening: Opening, choices: string[], variables: Variable[], states: State[],
 *   parts: unknown[],
 * }} Content
 */

/** The page's content, which is JSON, gzipped, in base 64. @returns {Promise<Content>} */
function readContent() {
  const packed = new Blob([unpack(byId("content").textContent ?? "")]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @type {(value: Value) => string} */
const valueName = (value) => (value === null ? "not set" : String(value));

class States {
  /** @param {Content} content */
  constructor(content) {
    this.content = content;
    this.variables = content.variables;
    /** Of each Variable, now. */
    this.values = content.variables.map(({ value }) => value);
  }

  /** The present values, with some changed by name. @param {Record<string, Value>} changes */
  with(changes) {
    const unknown = Object.keys(changes).find((name) => !this.variables.some((it) => it.name === name));
    if (unknown !== undefined) throw new RangeError(`no Variable is named ${unknown}`);
    return this.variables.map(({ name }, at) => (Object.hasOwn(changes, name) ? changes[name] : this.values[at]));
  }

  /** @param {Value[]} values */
  find(values) {
    return this.content.states.find((state) => state.values.every((value, at) => value === values[at]));
  }

  /** Makes these values the present ones, and gives their scene. @param {Value[]} values */
  enter(values) {
    const state = this.find(values);
    if (!state) throw new RangeError("the page does not carry that state");
    this.values = values;
    const changes = Object.entries(state.changes).map(([key, part]) => [key, this.content.parts[part]]);
    return new Scene({ ...this.content.data, ...Object.fromEntries(changes) });
  }

  /** Such as `night=true, level of detail finest`. */
  toString() {
    const settings = this.variables.map(({ name }, at) => {
      return this.values[at] === null ? `${name} not set` : `${name}=${this.values[at]}`;
    });
    return [...settings, ...this.content.choices].join(", ");
  }
}
