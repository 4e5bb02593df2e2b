import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/", "npm/build/", "target/", "runs/"]),
  js.configs.recommended,
  typescript.configs.strict,
  // Tests run in Node, and hand functions to a page.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
