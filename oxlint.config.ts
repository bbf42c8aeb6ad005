import { defineConfig, type OxlintOverride } from "oxlint";

/** Which workspace packages each folder's source may import. A folder with no row may import none. */
const MAY_IMPORT = {
  "packages/renderer-sdk": ["call", "call/**", "effects"],
  "packages/effects": ["call"],
  "packages/gate": ["call", "call/lazy-json", "call/threads", "call/setup", "effects"],
  "packages/relay": [
    "call",
    "call/lazy-json",
    "call/threads",
    "gate",
    "renderer-sdk",
    "renderer-sdk/transport",
  ],
  "packages/world": ["call", "call/*", "gate/definition", "gate/verifier"],
  "packages/passkeys": [
    "call",
    "call/*",
    "gate/definition",
    "gate/verifier",
    "relay",
    "renderer-sdk",
  ],
  "packages/receipts": ["call/json"],
  "packages/audit": ["call", "gate", "receipts", "receipts/signed"],
  "packages/client": ["call"],
  "packages/server": [
    "audit",
    "call",
    "call/network",
    "call/setup",
    "client",
    "effects",
    "gate",
    "gate/*",
    "passkeys",
    "practice",
    "relay",
    "renderer-sdk",
    "renderer-sdk/definition",
    "renderer-sdk/definition/types",
    "world",
    "world/*",
    "channels",
    "webchat",
  ],
  "packages/cli": ["**"],
  "packages/tui": ["renderer-sdk", "renderer-sdk/transport"],
  "adapters/*": [
    "renderer-sdk",
    "renderer-sdk/definition",
    "renderer-sdk/network",
    "renderer-sdk/text",
    "renderer-sdk/transport",
  ],
  "hosts/*": ["call", "call/diff", "client"],
  "hosts/openclaw": [
    "call",
    "call/setup",
    "cli/hosted-commands",
    "cli/profiles",
    "client",
    "renderer-sdk",
    "renderer-sdk/transport",
    "server",
    "server/*",
    "world/*",
  ],
};

function importRule(folder: string, allowed: readonly string[]): OxlintOverride {
  const patterns = [
    {
      group: ["@countersign/**", ...allowed.map((name) => `!@countersign/${name}`)],
      message: `${folder} may import: ${allowed.join(", ") || "no other folder"}.`,
    },
    {
      // Only a path into another folder has to name one of these, however deep it starts.
      regex: "^(countersign-gate(/|$)|\\..*/(src|test|bench|scripts|dist|node_modules)/)",
      message: "Import another folder by its @countersign name.",
    },
  ];
  return {
    files: [`${folder}/src/**`],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
}

export default defineConfig({
  plugins: ["typescript", "unicorn", "oxc", "import", "promise"],
  categories: { correctness: "error" },
  rules: {
    eqeqeq: "error",
    "import/no-cycle": "error",
    // A rule in the config has a `then`, which is a word and never awaited.
    "unicorn/no-thenable": "off",
    "typescript/no-explicit-any": "error",
    "typescript/no-floating-promises": "error",
    "typescript/no-misused-promises": "error",
    "typescript/no-non-null-assertion": "error",
    "typescript/switch-exhaustiveness-check": [
      "error",
      { considerDefaultExhaustiveForUnions: true },
    ],
    "typescript/explicit-function-return-type": ["error", { allowExpressions: true }],
  },
  // The last one that matches a file wins.
  overrides: [
    importRule("packages/*", []),
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => importRule(folder, allowed)),
    {
      files: ["**/test/**", "scripts/*.js"],
      rules: { "typescript/explicit-function-return-type": "off" },
    },
  ],
});
