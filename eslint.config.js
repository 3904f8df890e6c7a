import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "crawl/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/assets/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["engine/render/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
  { ignores: ["web/assets/", "engine/render/"], languageOptions: { globals: globals.node } },
  // Some of a browser test's functions run inside the page.
  { files: ["tests/web/*.js", "tests/render/sites/*.js"], languageOptions: { globals: globals.browser } },
];
