// Opens the page that is named in Chromium, or Firefox with `--firefox`, and does what input asks.
// Each line of input is `[action, ...arguments]` in JSON. Each line of output is
// `{value, problems}`, where `problems` is what has gone wrong since the line before.
// Firefox reports neither a misuse of WebGL nor a request for a file, so Chromium is the stricter.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { launchChromium, launchFirefox } from "./launch.mjs";

const { values: options, positionals } = parseArgs({
  options: { firefox: { type: "boolean" }, "no-webgl": { type: "boolean" } },
  allowPositionals: true,
});
const address = pathToFileURL(positionals[0]).href;
const browser = await (options.firefox ? launchFirefox : launchChromium)(!options["no-webgl"]);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
page.setDefaultTimeout(120_000);

/** @type {string[]} */
const problems = [];
page.on("pageerror", (error) => problems.push(`exception: ${error.message}`));
page.on("console", (message) => {
  // Chromium reports a misuse of WebGL as a mere warning.
  if (message.type() === "error" || message.text().includes("INVALID_")) {
    problems.push(`console: ${message.text()}`);
  }
});
page.on("request", (request) => {
  if (!request.isNavigationRequest() || request.url().split("#")[0] !== address) {
    problems.push(`request: ${request.url()}`);
  }
});

/**
 * Gives the page's state, once it has one or has thrown an exception.
 * @param {() => Promise<unknown>} navigate
 */
async function load(navigate) {
  const failed = new Promise((resolve) => page.once("pageerror", resolve));
  await navigate();
  await Promise.race([failed, page.waitForFunction("document.body.dataset.state")]);
  return page.evaluate("document.body.dataset.state");
}

/** @type {Record<string, (...parameters: any[]) => Promise<unknown>>} */
const actions = {
  /** Loads the page afresh. The fragment may have its `#` or not. */
  async open(fragment = "") {
    // An open page would only be told that its fragment has changed.
    if (page.url() !== "about:blank") await page.goto("about:blank");
    return load(() => page.goto(Object.assign(new URL(address), { hash: fragment }).href));
  },
  reload: () => load(() => page.reload()),
  resize: (width, height) => page.setViewportSize({ width, height }),
  /** Such as `Enter`, `ArrowLeft` or `Shift+Tab`. */
  press: (key) => page.keyboard.press(key),
  select: (selector, value) => page.selectOption(selector, value),
  evaluate: (expression) => page.evaluate(expression),
  clickAt: (x, y) => page.mouse.click(x, y),
  async drag(button, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down({ button });
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up({ button });
  },
  wheel: (distance) => page.mouse.wheel(0, distance),
  click: (selector, hasText) => page.locator(selector, { hasText }).first().click(),
  fill: (selector, text) => page.fill(selector, text),
  texts: (selector) => page.locator(selector).filter({ visible: true }).allInnerTexts(),
  screenshot: async () => (await page.screenshot()).toString("base64"),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, ...parameters] = JSON.parse(line);
  const value = await actions[action](...parameters).catch((error) => {
    problems.push(`${action}: ${error.message}`);
  });
  console.log(JSON.stringify({ value, problems: problems.splice(0) }));
}
await browser.close();
