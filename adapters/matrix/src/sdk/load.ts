import { createRequire, Module } from "node:module";
import { dirname } from "node:path";
import type * as Sdk from "matrix-bot-sdk";
import { UNUSED_IMPORTS } from "./unused.ts";

/**
 * A copy of the SDK that is ours alone, so that its process-wide settings touch nobody's bot. This
 * file serves a checkout. The published package inlines such a copy in its place: see bundle.ts.
 */
export const sdk = loadPrivateCopy();

function loadPrivateCopy(): typeof Sdk {
  const entry = createRequire(import.meta.url).resolve("matrix-bot-sdk");
  const requireAsSdk = createRequire(entry);
  const { cache } = requireAsSdk;
  const shared = { ...cache };
  const standIns = UNUSED_IMPORTS.map((name) => requireAsSdk.resolve(name));
  const forget = (): void => {
    const own = Object.keys(cache).filter((file) => file.startsWith(dirname(entry)));
    for (const file of [...own, ...standIns]) delete cache[file];
  };

  forget();
  for (const file of standIns) cache[file] = Object.assign(new Module(file), { loaded: true });
  try {
    return requireAsSdk(entry) as typeof Sdk;
  } finally {
    forget();
    Object.assign(cache, shared);
  }
}
