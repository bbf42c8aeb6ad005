import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canonicalJson, CountersignError, digestOf, parseExactJson } from "../src/index.ts";

fc.configureGlobal({
  numRuns: Number(process.env["FUZZ_RUNS"] ?? 300),
  seed: Number(process.env["FUZZ_SEED"] ?? 1),
});

const refusal = (code: string, message: RegExp = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

describe("canonical JSON", () => {
  test.for([
    [-0, "0"],
    [1e20, "100000000000000000000"],
    [1e21, "1e+21"],
    [0.000_001, "0.000001"],
    [0.000_000_1, "1e-7"],
    [0.1 + 0.2, "0.30000000000000004"],
    [Number.MIN_VALUE, "5e-324"],
    [-Number.MAX_VALUE, "-1.7976931348623157e+308"],
    ['\b\t\n\f\r"\\', String.raw`"\b\t\n\f\r\"\\"`],
    ["\0\u001B", String.raw`"\u0000\u001b"`],
    ["/\u007F\u2028批😀", '"/\u007F\u2028批😀"'],
    ["e\u0301", '"e\u0301"'],
    [[3, [null, true], {}], "[3,[null,true],{}]"],
    [{ b: { d: 1, c: 2 }, a: undefined }, '{"b":{"c":2,"d":1}}'],
  ] as const)("writes %j as %s", ([value, written]) => {
    expect(canonicalJson(value)).toBe(written);
  });

  test("sorts keys by UTF-16 code unit: not by number, locale or code point", () => {
    const sorted = ["", "10", "9", "Z", "a", "é", "😀", "\uFF21"];
    const object = Object.fromEntries(sorted.toReversed().map((key) => [key, 0]));
    expect(canonicalJson(object)).toBe(`{${sorted.map((key) => `"${key}":0`).join(",")}}`);
  });

  const cycle: unknown[] = [];
  cycle.push(cycle);
  test.for([
    ["NaN", Number.NaN],
    ["infinity", Infinity],
    ["a BigInt", 1n],
    ["a date", new Date(0)],
    ["a map", new Map()],
    ["bytes", Buffer.from("a")],
    ["a function", () => 1],
    ["a custom toJSON", { toJSON: () => "harmless" }],
    ["undefined in a list", [undefined]],
    ["a hole in a list", Object.assign([], { length: 1 })],
    ["half a surrogate pair", "\uD83D"],
    ["the same in a key", { "\uD83D": 1 }],
    ["a cycle", cycle],
  ] as const)("refuses %s, and says where", ([, value]) => {
    expect(() => canonicalJson({ a: [value] })).toThrow(refusal("NOT_EXACT_JSON", /^a\.0/));
  });

  test("takes an object with no prototype, or from another realm", () => {
    const objects = [Object.assign(Object.create(null), { a: 1 }), runInNewContext("({ a: 1 })")];
    expect(canonicalJson(objects)).toBe('[{"a":1},{"a":1}]');
  });
});

describe("the digest", () => {
  // Each is `printf %s TEXT | sha256sum` of the text above it.
  test.for([
    // {"args":{},"tool":"exec"}
    [
      { tool: "exec", args: {} },
      "f9c7a35bbf09c248d56f3cec6bf40c6bb9e807a8142b851e634c6f4bf6b12c7a",
    ],
    // {"args":{"n":1e+21,"to":["批准","😀"]},"tool":"message"}
    [
      { tool: "message", args: { to: ["批准", "😀"], n: 1e21 } },
      "d9fe16eac7220012df3330038dc89d91759a4c521068ac6ce946853a8afc02fe",
    ],
  ] as const)("of %j is SHA-256 of its canonical UTF-8", ([call, digest]) => {
    expect(digestOf(call)).toBe(digest);
    expect(digestOf({ ...call, session: "not hashed" })).toBe(digest);
  });

  test("tells apart what only looks alike", () => {
    const values = ["1", '"1"', "[1]", "null", '""', '"é"', '"e\u0301"', '{"__proto__":{}}', "{}"];
    const digests = values.map((json) =>
      digestOf({ tool: "t", args: { a: parseExactJson(json) } }),
    );
    expect(new Set([...digests, digestOf({ tool: "t", args: {} })]).size).toBe(values.length + 1);
  });
});

describe("exact parsing", () => {
  test.for([
    "1.50",
    "1E3",
    "100e-2",
    "1e-05",
    "-2.50E-3",
    "0.1",
    "-0.0",
    "0e999",
    "9007199254740992",
    "1e21",
    "5e-324",
  ])("keeps the number %s", (number) =>
    expect(parseExactJson(`[${number}]`)).toEqual([Number(number)]),
  );

  test.for([
    "9007199254740993",
    "-1234567890123456789",
    "0.10000000000000001",
    "1.0000000000000000000001",
    "1e400",
    "1e-400",
    "3e-324",
  ])("refuses the number %s, which would change", (number) => {
    expect(() => parseExactJson(`{"a":[0,{"b":${number}}]}`)).toThrow(
      refusal("NOT_EXACT_JSON", /^a\.1\.b is a number that would be rounded .* as a string/),
    );
  });

  test.for(['{"a":1,"a":1}', String.raw`{"a":1,"\u0061":2}`, '{"a":{"b":[]},"c":"a","a":2}'])(
    "refuses the repeated key in %s",
    (json) =>
      expect(() => parseExactJson(json)).toThrow(refusal("NOT_EXACT_JSON", /^a is given twice/)),
  );

  test.for([
    '[{"a":1},{"a":{"a":"a"}}]',
    String.raw`{"a\\":"\"a\\\":9007199254740993,[[[[[[","a":1}`,
  ])("is not misled by %s", (json) => {
    expect(parseExactJson(json, 3)).toEqual(JSON.parse(json));
  });

  test("ignores a byte order mark, in bytes and in text", () => {
    expect([parseExactJson(Buffer.from("\uFEFF{}\r\n")), parseExactJson("\uFEFF{}")]).toEqual([
      {},
      {},
    ]);
  });

  test.for([
    [" \n", /is empty/],
    ['{"a":1,}', /not valid JSON \(line 1 column 8\)/],
    ['{"a":1} {}', /not valid JSON/],
    ['{"password":hunter2}', /^(?!.*hunter2)/],
    [Buffer.from([0x22, 0xff, 0x22]), /not UTF-8/],
    [Buffer.from("\uFEFF{}", "utf16le"), /not UTF-8/],
  ] as const)("says what is wrong with %j", ([input, message]) => {
    expect(() => parseExactJson(input)).toThrow(refusal("INVALID_JSON", message));
  });

  test("refuses nesting past its limit, however deep", () => {
    expect(parseExactJson("[[]]", 2)).toEqual([[]]);
    expect(() => parseExactJson("[[{}]]", 2)).toThrow(refusal("TOO_DEEP", /more than 2 deep/));
    expect(() => parseExactJson("[".repeat(1_000_000))).toThrow(refusal("TOO_DEEP"));
  });

  test("any value survives being written and read, in any layout", async () => {
    const values = fc.jsonValue({ stringUnit: "grapheme", maxDepth: 5 });
    await fc.assert(
      fc.property(values, (value) => {
        const written = canonicalJson(value);
        expect(JSON.parse(written)).toEqual(JSON.parse(JSON.stringify(value)));
        expect(canonicalJson(parseExactJson(JSON.stringify(value, null, 2)))).toBe(written);
      }),
    );
  });

  test("a number is kept however its exponent is written", async () => {
    await fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (number) => {
        const [digits = "", exponent] = number.toExponential().split("e");
        const padded = `${digits}${digits.includes(".") ? "" : "."}00E${exponent}`;
        expect(canonicalJson(parseExactJson(padded))).toBe(canonicalJson(number));
      }),
    );
  });

  test("any text is read as JSON.parse reads it, or is refused by name", async () => {
    const unit = fc.constantFrom(...'{}[]",:\\-.e019 '.split(""), '"a":', "true", "\\u");
    await fc.assert(
      fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
        let value;
        try {
          value = parseExactJson(text);
        } catch (error) {
          expect(error).toBeInstanceOf(CountersignError);
          return;
        }
        expect(value).toEqual(JSON.parse(text));
      }),
    );
  });
});
