import { threadEntry } from "@countersign/call/threads";
import { draw } from "./draw.ts";

export default threadEntry(draw);
