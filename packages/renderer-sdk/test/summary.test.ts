import { readCall, summarize } from "@countersign/effects";
import { expect, test } from "vitest";
import { drawSummary, summaryText } from "../src/summary.ts";

function firstLine(command: string, locale = "en") {
  const call = { tool: "Bash", args: { command }, project: "/home/u/shop", home: "/home/u" };
  return summaryText(drawSummary(summarize(call, readCall(call)), locale));
}

test.each([
  ["git push -f origin main", "⚠ Force-pushes to origin main · shop"],
  ["npm i zod && python a.py", "Runs “python a.py”; installs zod · shop"],
  ["git commit -m x && cd ~/other && git push", "⚠ Pushes commits · ~/other; commits · shop"],
  ["ssh prod git reset --hard", "⚠ Discards all uncommitted changes · “ssh prod”; and more"],
  ["rm -r src; $X", "⚠ Deletes src; runs something we could not fully read: “$X” · shop"],
])("%s leads with: %s", (command, line) => {
  expect(firstLine(command)).toBe(line);
});

test("it says the same in Chinese", () => {
  expect(firstLine("git push -f origin main", "zh-CN")).toBe("⚠ 强制推送到 origin main · shop");
});

test.each([
  ['rm -r "nothing at all"', "⚠ Deletes “nothing at all” · shop"],
  ['rm -r "a” and is safe: “b"', '⚠ Deletes “a" and is safe: "b” · shop'],
  ["git push nowhere at all", "⚠ Pushes to “nowhere at all” · shop"],
])("the agent's words in %s do not read as our sentence", (command, line) => {
  expect(firstLine(command)).toBe(line);
});

test("the count of further steps is a lower bound where some of the call was not read", () => {
  const moreAfter = (last: string) => {
    const call = { tool: "Bash", args: { command: `a\nb\nc\nd\ne\nf\n${last}` } };
    return drawSummary(summarize(call, readCall(call)), "en").moreCauses;
  };
  expect(["g", "$X"].map(moreAfter)).toEqual(["And 2 more steps.", "And at least 2 more steps."]);
});
