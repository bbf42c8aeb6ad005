export { createMatrix } from "./adapter.ts";
export { MATRIX_CAPABILITIES } from "./capabilities.ts";
export { checkMatrix, type MatrixReport } from "./check.ts";
export type { MatrixOptions } from "./options.ts";
export { matrixRequests } from "./requests.ts";
