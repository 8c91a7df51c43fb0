// Paths are from the top of the project, where `npm test` runs ESLint.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import js from "@eslint/js";
import globals from "globals";

const ASSETS = "src/render/page/assets";
const scripts = readdirSync(ASSETS)
  .filter((name) => name.endsWith(".js"))
  .map((name) => resolve(ASSETS, name))
  .map((path) => ({ path, words: readFileSync(path, "utf8").match(/[\w$]+/g) ?? [] }));

/**
 * The page's scripts share one scope, but ESLint sees one file at a time. So a top-level name
 * counts as used if another script mentions it.
 * @type {import("eslint").Rule.RuleModule}
 */
const sharedScope = {
  create: ({ filename, sourceCode }) => ({
    Program(program) {
      const others = scripts.filter(({ path }) => path !== filename);
      for (const word of others.flatMap(({ words }) => words)) {
        sourceCode.markVariableAsUsed(word, program);
      }
    },
  }),
};

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { files: ["tools/**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: [`${ASSETS}/*.js`],
    languageOptions: { ecmaVersion: 2023, sourceType: "script" },
    plugins: { page: { rules: { "shared-scope": sharedScope } } },
    // TypeScript sees the whole scope, and reports what is undefined.
    rules: { "page/shared-scope": "error", "no-undef": "off" },
  },
];
