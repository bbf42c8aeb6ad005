/**
 * What matrix-bot-sdk imports for its native encryption, its transport, app services, stores and
 * HTML helpers. We call none of it, so an empty module stands in for each. The first would
 * otherwise need an add-on that an install script downloads.
 */
export const UNUSED_IMPORTS: readonly string[] = [
  "@matrix-org/matrix-sdk-crypto-nodejs",
  "request",
  "express",
  "morgan",
  "postgres",
  "lowdb",
  "lowdb/adapters/FileSync",
  "mkdirp",
  "html-to-text",
  "htmlencode",
  "sanitize-html",
];
