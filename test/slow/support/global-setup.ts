import { downloadOpenClaw } from "./openclaw.ts";
import { packedTarball } from "./pack.ts";

/** Makes once what several files would otherwise each make at the same moment. */
export async function setup() {
  await Promise.all([packedTarball(), downloadOpenClaw()]);
}
