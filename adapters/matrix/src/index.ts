export { createMatrix, MATRIX_CAPABILITIES, type MatrixOptions } from "./adapter.ts";
export { checkMatrix, type MatrixReport } from "./check.ts";
export { matrixRequests } from "./render.ts";
