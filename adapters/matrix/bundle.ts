import type { UserConfig } from "tsdown";

const EMPTY = "\0countersign-matrix-empty";

/** What matrix-bot-sdk imports for its native encryption, transport, app services and stores. */
const UNUSED_BY_US =
  /^(@matrix-org\/matrix-sdk-crypto-nodejs|request(-promise)?|express|morgan|postgres|lowdb(\/.*)?|mkdirp|sanitize-html|html-to-text)$/;

/**
 * The root tsdown config spreads this in. matrix-bot-sdk is a dev dependency, so tsdown inlines it;
 * the plugin empties the parts that we never call. The published package then installs with no
 * native download and no `request`. The WASM crypto package and fake-indexeddb stay external.
 */
export const matrixBundle = {
  plugins: [
    {
      name: "countersign-matrix",
      resolveId(source: string, importer: string | undefined) {
        const fromSdk = importer?.replaceAll("\\", "/").includes("/matrix-bot-sdk/lib/");
        const unused = fromSdk ? UNUSED_BY_US.test(source) : source === "./no-native-crypto.ts";
        return unused ? EMPTY : null;
      },
      load: (id: string) => (id === EMPTY ? "" : null),
    },
  ],
} satisfies UserConfig;
