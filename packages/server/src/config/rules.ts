import { compileRules, type Rule, RULE_ACTIONS } from "@countersign/gate";
import { messageOf } from "@countersign/call";
import { z } from "zod";
import { list, oneOf, table, text } from "./values.ts";

export const action = oneOf(RULE_ACTIONS);

// An empty list would match nothing, and so switch its rule off without a word.
const globs = list(text).refine((all) => all.length > 0, "is empty. Leave it out to match all");

const pattern = z.string("must be a regular expression, in quotes").check((context) => {
  try {
    compileRules([{ action: "deny", args: { it: context.value } }]);
  } catch (error) {
    const message = messageOf(error).replace(/^.*? is not /, "is not ");
    context.issues.push({ code: "custom", input: context.value, message });
  }
});

export const rule = table({
  tool: globs.optional(),
  host: globs.optional(),
  agent: globs.optional(),
  args: z.record(z.string(), pattern, "must be a table, such as { command = 'ls' }").optional(),
  then: action,
  approvers: list(text.transform((name) => name.toLowerCase())).optional(),
  trust_per: list(text).optional(),
}).transform(({ then, trust_per, ...rest }): Rule => ({
  ...rest,
  action: then,
  trustPer: trust_per,
}));
