import js from "@eslint/js";
import ts from "typescript-eslint";

const markup = "What people type stays text: build elements instead.";

export default [
  js.configs.recommended,
  { files: ["scripts/*.js"], languageOptions: { globals: { console: "readonly", process: "readonly" } } },
  ...ts.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["{src,test}/**/*.{ts,tsx}"] })),
  {
    files: ["{src,test}/**/*.{ts,tsx}"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: ["error", "smart"],
      "@typescript-eslint/no-misused-promises": ["error", { checksVoidReturn: { attributes: false } }],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: markup },
        { selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: markup },
      ],
    },
  },
];
