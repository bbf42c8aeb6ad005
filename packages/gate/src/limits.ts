export interface Limits {
  readonly askBytes: number;
  readonly askDepth: number;
  readonly pendingPerSession: number;
  readonly pendingPerHost: number;
  readonly pendingBytesPerHost: number;
  readonly attempts: number;
  readonly waitSeconds: number;
}

const MEBIBYTE = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = {
  askBytes: MEBIBYTE,
  askDepth: 64,
  pendingPerSession: 50,
  pendingPerHost: 1000,
  pendingBytesPerHost: 64 * MEBIBYTE,
  attempts: 20,
  waitSeconds: 24 * 60 * 60,
};
