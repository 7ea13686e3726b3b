import js from "@eslint/js";
import globals from "globals";

const markup = "Text from mail must stay text. Use textContent.";
const network = ["fetch", "XMLHttpRequest", "WebSocket"];

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, messenger: "readonly" } },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-void": "error",
      "no-restricted-globals": ["error", ...network],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup })),
      ],
    },
  },
  {
    // Thunderbird's quirks are dealt with in one place.
    files: ["extension/**"],
    ignores: ["extension/background/thunderbird/**"],
    rules: { "no-restricted-globals": ["error", ...network, "messenger"] },
  },
  {
    // State belongs to an object with a name and a job.
    files: ["extension/background/**"],
    rules: { "no-restricted-syntax": ["error", ":matches(Program, ExportNamedDeclaration) > [kind='let']"] },
  },
];
