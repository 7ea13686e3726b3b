import js from "@eslint/js";
import globals from "globals";

const markup = "Text from mail must stay text. Use textContent.";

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
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket"],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup })),
      ],
    },
  },
];
