import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// The scripts that are older than this check are left as they are.
const older = readFileSync(new URL("older-scripts.txt", import.meta.url), "utf8").trim().split("\n");

export default [{ ignores: older }, js.configs.recommended, { languageOptions: { globals: globals.browser } }];
