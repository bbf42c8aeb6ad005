import * as fc from "fast-check";
import { expect, test } from "vitest";
import { setMember } from "../src/install.ts";

const object = fc.dictionary(fc.constantFrom("a", "hooks", "2", '"}', "é"), fc.jsonValue());
const layout = fc.tuple(fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n"));
const written = (value: object, [indent, lineEnd]: [string, string]) =>
  JSON.stringify(value, undefined, indent).replaceAll("\n", lineEnd);

test("setting or removing a member changes that member alone", async () => {
  const value = fc.option(fc.jsonValue(), { nil: undefined });
  const property = fc.property(object, layout, value, (inner, style, hooks) => {
    const edited = setMember(written({ inner, z: 1 }, style), ["inner"], "hooks", hooks as never);
    const expected = JSON.stringify({ inner: { ...inner, hooks }, z: 1 });
    expect(JSON.parse(edited)).toEqual(JSON.parse(expected));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("removing a member that was added gives back the same bytes", async () => {
  const property = fc.property(object, layout, (members, style) => {
    const text = written(members, style);
    expect(setMember(setMember(text, [], "new", [{ b: 1 }]), [], "new", undefined)).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
