import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/**", "examples/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    files: ["**/page.js", "**/{answer,index,plan}.js", "src/games/*/view/*.js"],
    languageOptions: { globals: { viewer: "readonly" } },
  },
  {
    files: ["src/games/renju/view/{actions,page,play,review,table}.js"],
    languageOptions: { globals: { goban: "readonly", cards: "readonly" } },
  },
  { files: ["src/games/renju/view/{actions,play}.js"], languageOptions: { globals: { table: "readonly" } } },
  { files: ["src/games/renju/view/play.js"], languageOptions: { globals: { actions: "readonly" } } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
