import js from "@eslint/js";
import globals from "globals";

const fromPlayer = ["data", "stage", "reasons", "el", "colour", "surface", "label", "tile", "shape", "disc", "legend", "costTable", "startPlayer"];

export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["src/games/*/view/*.js", "src/play/arena/page.js"], languageOptions: { globals: Object.fromEntries(fromPlayer.map((name) => [name, "readonly"])) } },
  { files: ["src/games/renju/view/p*.js"], languageOptions: { globals: { drawStones: "readonly", thoughtCard: "readonly" } } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
