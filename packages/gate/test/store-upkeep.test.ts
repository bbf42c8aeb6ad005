import { expect, test } from "vitest";
import { StoreBusy } from "../src/store/lock-wait.ts";
import { lockFromOutside, onEachDatabase, openStore, takeOver } from "./store-support.ts";

onEachDatabase((newPlace) => {
  test("writes wait in order for another program's lock, while reads go on and a write in a hurry gives up", async () => {
    const place = await newPlace();
    const store = await openStore(place);
    const ledger = await takeOver(store);
    const shelf = ledger.keyValueStore("chat");
    const release = await lockFromOutside(place);

    const writes = ["first", "second", "last"].map((value) => shelf.set("cursor", value));
    const ended = { type: "run-ended", host: "laptop", run: "r" };
    await expect(ledger.commit([ended], 1, { waitMs: 0 })).rejects.toThrow(StoreBusy);
    expect(await shelf.get("cursor")).toBeUndefined();
    expect(await store.history()).toEqual([]);

    await release();
    await Promise.all(writes);
    expect(await shelf.get("cursor")).toBe("last");
    expect(ledger.lost.aborted).toBe(false);
  });
});
