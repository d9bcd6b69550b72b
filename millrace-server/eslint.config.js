import js from "@eslint/js";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      // The type check knows the browser's globals, and reports any other name.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-shadow": "error",
      "max-len": ["error", 120],
      "max-lines-per-function": ["error", 50],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements with h().",
        })),
      ],
    },
  },
];
