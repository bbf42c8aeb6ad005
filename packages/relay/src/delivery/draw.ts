// Drawing takes time in proportion to the call, so a long one is drawn on another thread.
import type { AllowDecision } from "@countersign/call";
import { textOf } from "@countersign/call/lazy-json";
import { inThread } from "@countersign/call/threads";
import {
  type ApprovalView,
  type Block,
  drawCard,
  drawWholeCall,
  fitCard,
  type FitOptions,
  fitUpdate,
  lineNumbers,
  type Locale,
  type Message,
} from "@countersign/renderer-sdk";

/** What each drawing takes, and what it gives. */
interface Drawings {
  /** The last message is the card. */
  card: [FitOptions, Message[]];
  update: [FitOptions, Message];
  /** For a page that confirms one decision. */
  page: [{ decision: AllowDecision; locale: Locale }, (Block & { numbers?: readonly number[] })[]];
}

type Kind = keyof Drawings;

interface Job<As extends Kind> {
  readonly as: As;
  readonly view: Omit<ApprovalView, "args">;
  /** As JSON. */
  readonly args: string;
  readonly options: Drawings[As][0];
}

const DRAW: { [As in Kind]: (view: ApprovalView, options: Drawings[As][0]) => Drawings[As][1] } = {
  card: (view, options) => fitCard(drawCard(view, options), options),
  update: (view, options) => fitUpdate(drawCard(view, options), options),
  page: (view, { decision, locale }) =>
    drawWholeCall(view, decision, locale).map((block) =>
      block.kind === "pre" ? { ...block, numbers: lineNumbers(block.text) } : block,
    ),
};

/** This many characters take some milliseconds at worst. */
const MAX_SHORT_CALL = 16 * 1024;

export function draw<As extends Kind>({ as, view, args, options }: Job<As>): Drawings[As][1] {
  return DRAW[as]({ ...view, args: JSON.parse(args) }, options);
}

export async function drawWithoutStalling<As extends Kind>(
  as: As,
  { args = {}, ...view }: ApprovalView,
  options: Drawings[As][0],
): Promise<Drawings[As][1]> {
  const job = { as, view, args: textOf(args), options };
  const size = job.args.length + (view.reason?.length ?? 0);
  if (size <= MAX_SHORT_CALL) return draw(job);
  const drawn = await inThread<Job<As>, Drawings[As][1]>("card-thread", import.meta.url, job, size);
  if (as === "card") shareStrings(drawn, new Map());
  return drawn;
}

/** A card's blocks repeat its fields, and each repeat comes from the thread as a copy. Adapters keep cards. */
function shareStrings(holder: object, known: Map<string, string>): void {
  for (const [key, value] of Object.entries(holder)) {
    if (typeof value === "object" && value !== null) shareStrings(value, known);
    if (typeof value !== "string") continue;
    if (!known.has(value)) known.set(value, value);
    Reflect.set(holder, key, known.get(value));
  }
}
