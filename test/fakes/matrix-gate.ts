import { createMatrix } from "@countersign/matrix";
import { gateOn } from "./telegram-gate.ts";

const OWNER = "@owner:example.org";

export function gateOnMatrix(matrix, rooms, file?: string) {
  const login = { homeserver: matrix.url, accessToken: matrix.bot.accessToken };
  const create = (warn) => createMatrix({ ...login, rooms, approvers: [OWNER], warn });
  return gateOn(create, [OWNER], file);
}
