import { createRequire, Module } from "node:module";

// matrix-bot-sdk fails to load without a native add-on that an install script downloads. We
// encrypt with WASM, so an empty module takes its place. The bundle drops this file and makes the
// same swap when it is built: see bundle.ts.
const requireAsSdk = createRequire(createRequire(import.meta.url).resolve("matrix-bot-sdk"));
const addOn = requireAsSdk.resolve("@matrix-org/matrix-sdk-crypto-nodejs");
requireAsSdk.cache[addOn] ??= Object.assign(new Module(addOn), { loaded: true });
