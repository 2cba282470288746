"use strict";
const { configs } = require("@eslint/js");
const { browser, node } = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: "script", globals: { ...browser, ...node } },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-eval": "error" },
  },
  {
    // A page's files share one scope, whose names tsc checks.
    files: ["runtime/**", "compiler/**"],
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
