import js from "@eslint/js";
import globals from "globals";

const fromPlayer = ["data", "stage", "reasons", "el", "colour", "surface", "label", "tile", "shape", "disc", "legend", "costTable", "startPlayer"];

export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["src/*/view/*.js", "src/arena/page.js"], languageOptions: { globals: Object.fromEntries(fromPlayer.map((name) => [name, "readonly"])) } },
  { files: ["src/renju/view/p*.js"], languageOptions: { globals: { drawStones: "readonly", thoughtCard: "readonly" } } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
