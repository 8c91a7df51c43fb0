// Starts the system's own browsers, unseen, with WebGL in software and no use of the network.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Browser} Browser */

const QUIET_CHROMIUM = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.region.update.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "toolkit.telemetry.enabled": false,
  // Some services have no switch. Without names or a proxy, they reach nothing.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};

/** @type {(program: string, variable: string) => string} */
function find(program, variable) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, program));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`${program} is not on PATH, and ${variable} does not name it`);
  return found;
}

/** @type {(webgl: boolean) => Promise<Browser>} */
export const launchChromium = (webgl) =>
  chromium.launch({
    executablePath: find("chromium", "CHROMIUM"),
    args: [...QUIET_CHROMIUM, ...(webgl ? SOFTWARE_WEBGL : ["--disable-3d-apis"])],
  });

/**
 * Starts an X server with no screen, which ends with this process.
 * @returns {Promise<string>} its `DISPLAY`
 */
async function virtualDisplay() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  await once(server, "spawn");
  for await (const number of createInterface({ input: server.stdout })) {
    server.stdout.unref();
    server.unref();
    return `:${number}`;
  }
  throw new Error("Xvfb ended without opening a display");
}

/** @type {(webgl: boolean) => Promise<Browser>} */
export const launchFirefox = async (webgl) =>
  firefox.launch({
    // This channel speaks WebDriver BiDi. The default needs Playwright's own build of Firefox.
    channel: "moz-firefox",
    executablePath: find("firefox-esr", "FIREFOX"),
    // Firefox has no WebGL in its own headless mode.
    headless: false,
    env: {
      ...process.env,
      DISPLAY: await virtualDisplay(),
      MOZ_ENABLE_WAYLAND: "0",
      LIBGL_ALWAYS_SOFTWARE: "1",
    },
    firefoxUserPrefs: { ...QUIET_FIREFOX, "webgl.force-enabled": webgl, "webgl.disabled": !webgl },
  });
