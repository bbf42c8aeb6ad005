import type { z } from "zod";
import { CountersignError } from "../errors.ts";
import type { Prompter } from "./types.ts";

/**
 * Reads an answer as the config would, so that `init` writes nothing that `serve` refuses. An
 * answer that was not given passes.
 * @throws {CountersignError} BAD_ANSWER
 */
export function checkAnswer<Value>(subject: string, schema: z.ZodType<Value>, given: string): Value;
export function checkAnswer<Value>(
  subject: string,
  schema: z.ZodType<Value>,
  given: string | undefined,
): Value | undefined;
export function checkAnswer(subject: string, schema: z.ZodType, given?: string): unknown {
  const { data, error } = schema.optional().safeParse(given);
  if (!error) return data;
  throw new CountersignError("BAD_ANSWER", `${subject} ${error.issues[0]?.message}.`);
}

/** Asks without showing what is typed. The variable, where it is set, answers in advance. */
export function askSecret(prompter: Prompter, variable: string, message: string): Promise<string> {
  return prompter.ask({ message, source: variable, given: process.env[variable], secret: true });
}
