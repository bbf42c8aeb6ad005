import { threadEntry } from "@countersign/call/threads";
import { fit } from "./fit.ts";

export default threadEntry(fit);
