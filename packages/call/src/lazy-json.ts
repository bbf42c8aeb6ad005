// A megabyte of JSON crosses between threads in under a millisecond as text, and in up to 200 as
// objects. So a long call stays text on the gate's thread, which seldom has to look inside it.
import type { JsonObject } from "./json.ts";

const texts = new WeakMap<JsonObject, string>();

/** The object that this JSON holds. It is parsed when somebody reads it, and only its text is kept. */
export function parseLazily<Parsed extends JsonObject>(text: string): Parsed {
  let recent: WeakRef<Parsed> | undefined;
  const read = (): Parsed => {
    let parsed = recent?.deref();
    if (!parsed) recent = new WeakRef((parsed = JSON.parse(text) as Parsed));
    return parsed;
  };
  const lazy = new Proxy({} as Parsed, {
    get: (_, key) => Reflect.get(read(), key),
    has: (_, key) => Reflect.has(read(), key),
    ownKeys: () => Reflect.ownKeys(read()),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(read(), key),
  });
  texts.set(lazy, text);
  return lazy;
}

export function isLazy(object: JsonObject): boolean {
  return texts.has(object);
}

/** `JSON.stringify`, which parses no lazy object. */
export function textOf(object: JsonObject): string {
  return texts.get(object) ?? JSON.stringify(object);
}
