import { existsSync } from "node:fs";
import { join } from "node:path";

/** The manual's folder, or one of its pages, as a path that opens from any folder. */
export function manualPath(page = ""): string {
  const besideDist = join(import.meta.dirname, "../docs");
  return join(
    existsSync(besideDist) ? besideDist : join(import.meta.dirname, "../../../docs"),
    page,
  );
}
