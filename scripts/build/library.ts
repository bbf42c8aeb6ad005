/** The source of each entry under `exports` in package.json, by its name in dist/. */
export const LIBRARY = {
  index: "packages/server/src/index.ts",
  client: "packages/client/src/public.ts",
  renderer: "packages/renderer-sdk/src/public.ts",
  telegram: "adapters/telegram/src/index.ts",
  matrix: "adapters/matrix/src/index.ts",
  qqbot: "adapters/qqbot/src/index.ts",
  webchat: "adapters/webchat/src/index.ts",
  world: "packages/world/src/public.ts",
  testing: "packages/renderer-sdk/src/testing/index.ts",
};
