import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const MARKUP = /^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe)$/;

export default defineConfig(
  {
    files: ["page/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": "error",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-syntax": [
        "error",
        { selector: `Identifier[name=${MARKUP}]`, message: "Text from files must stay text." },
      ],
    },
  },
  { files: ["tests/*.js"], rules: { "no-unused-vars": "error" } },
  { rules: { "max-lines": ["error", 400], "max-lines-per-function": ["error", 50] } },
);
