import { expect, test } from "vitest";
import { eventually, exec, idOf, reads, type Stage } from "../support/openclaw-stage.ts";

export function answering(stage: () => Stage) {
  test("Deny blocks the call, and the same call is refused for the rest of the run", async () => {
    const { owner, task, card, cardsFor } = stage();
    const job = task("", (command) => (_, turn) => (turn < 2 ? [exec(command)] : undefined));
    owner.say(job.prompt);
    const shown = await card(job);
    expect(shown.text).toContain(job.command);
    expect(shown.text).toContain("Prompted by: telegram:42");
    expect(shown.text).toContain(`/agentkit deny ${idOf(shown)}`);
    await owner.tap(shown, "Deny");

    const [first, second] = await job.results();
    expect(first).toContain("Denied by telegram-42");
    expect(second).toContain("Denied by telegram-42");
    expect(job.lines()).toEqual([]);
    await reads(shown, "Denied, did not run");
    expect(shown.buttons).toEqual([]);
    expect(cardsFor(job)).toHaveLength(1);
  });

  test("Verify once runs the call once, and leaves no trust and no challenge behind", async () => {
    const { owner, task, card, cardsFor, challenge, world } = stage();
    const job = task("", (command) => (_, turn) => (turn < 2 ? [exec(command)] : undefined));
    owner.say(job.prompt);
    const link = await challenge(await card(job));
    const secret = owner.chat.messages.filter(({ file, links }) => file || links.includes(link));
    expect(secret.map(({ file, previews }) => [file?.kind, previews])).toEqual([
      ["photo", false],
      [undefined, false],
    ]);
    expect(job.lines()).toEqual([]);
    await world.scan({ link });

    const again = await eventually(() => cardsFor(job)[1]);
    owner.say(`/agentkit deny ${idOf(again)} once is enough`);
    expect((await job.results())[1]).toContain("once is enough");
    expect(job.lines()).toEqual(["ran"]);
    await eventually(() => secret.every(({ deleted }) => deleted));
  });

  test("a rejected proof leaves the call waiting, and a retry runs it", async () => {
    const { owner, task, card, challenge, verify, world } = stage();
    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    await world.scan({ link: await challenge(shown), answer: "reject" });
    await reads(shown, "Not verified, still waiting");
    expect(job.lines()).toEqual([]);

    await verify(shown);
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
  });

  test("a proof that comes after a Deny runs nothing", async () => {
    const { owner, task, card, challenge, world } = stage();
    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    const link = await challenge(shown, /trust/i);
    await owner.tap(shown, "Deny");
    await job.results();
    await world.scan({ link });

    // So long that it is read, and its card drawn, on threads, whose entries the plugin must find.
    const next = task("word ".repeat(4000));
    owner.say(next.prompt);
    await owner.tap(await card(next), "Deny");
    await next.results();
    expect([job.lines(), next.lines()]).toEqual([[], []]);
  });

  test("two waiting calls are answered apart", async () => {
    const { owner, group, task, card, verify } = stage();
    const [job, other] = [task(), task()];
    owner.say(job.prompt);
    owner.say(other.prompt, { in: group });
    const [first, second] = [await card(job), await card(other, group)];
    await verify(second);
    await other.results();
    expect(first.text).toContain("Approval needed");
    await owner.tap(first, "Deny");

    await job.results();
    expect([job.lines(), other.lines()]).toEqual([[], ["ran"]]);
  });

  test("the calls of one turn are asked one after another, and each gets its own answer", async () => {
    const { owner, task, marker, card, verify } = stage();
    const other = marker();
    const job = task(
      "",
      (command) => (_, turn) => (turn === 0 ? [exec(command), exec(other.command)] : undefined),
    );
    owner.say(job.prompt);
    await verify(await card(job));
    await owner.tap(await card(other), "Deny");

    await job.results();
    expect([job.lines(), other.lines()]).toEqual([["ran"], []]);
  });

  test("Stop cancels the call, and a proof after that runs nothing", async () => {
    const { owner, task, card, challenge, world } = stage();
    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    const link = await challenge(shown);
    owner.say("/stop");
    await reads(shown, "Cancelled, did not run");
    await world.scan({ link });

    owner.say("/agentkit approvals");
    await owner.chat.waitFor("No approvals are pending.");
    expect(job.lines()).toEqual([]);
  });

  test("no generic allow releases the call", async () => {
    const { owner, task, card } = stage();
    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    const id = idOf(shown);
    owner.say(`/approve ${id} allow-once`);
    owner.press(shown, `cs:a1::${id}`);
    owner.say(`/agentkit allow ${id} allow-always`);
    const refusals = () =>
      owner.chat.messages.filter(
        (m) => m.id > shown.id && m.text.includes(`/agentkit approve ${id}`),
      );
    await eventually(() => refusals().length === 2);

    expect(shown.text).toContain("Approval needed");
    await owner.tap(shown, "Deny");
    await job.results();
    expect(job.lines()).toEqual([]);
  });

  test("in a group only an approver answers, and the challenge goes to them alone", async () => {
    const { owner, guest, group, task, card, cardsFor, verify } = stage();
    const job = task();
    guest.say(job.prompt, { in: group });
    const shown = await card(job, group);
    expect(shown.text).toContain("Prompted by: telegram:43");
    await guest.tap(shown, "Deny");
    await group.waitFor(/approver/);
    owner.say("/agentkit approvals", { in: group });
    await group.waitFor((message) => message !== shown && message.text.includes(idOf(shown)));
    owner.say("/agentkit approvals");
    await owner.chat.waitFor(idOf(shown));

    await verify(shown);
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
    expect(group.history.filter(({ file, links }) => file || links.length > 0)).toEqual([]);
    expect(cardsFor(job)).toEqual([]);
  });

  test("a long call comes whole in a file, before its card", async () => {
    const { owner, task, card } = stage();
    const job = task("`<b>*x*</b>` ".repeat(500).trim());
    owner.say(job.prompt);
    const shown = await card(job);
    const whole = owner.chat.messages.findLast(({ file }) => file?.kind === "document");
    expect(new TextDecoder().decode(whole?.file?.bytes)).toContain(job.command);
    expect(whole?.id).toBeLessThan(shown.id);
    await owner.tap(shown, "Deny");
    await job.results();
  });

  test("a tool that is not listed runs unasked, and a wrapped one gets one card", async () => {
    const { owner, model, cardsFor, card } = stage();
    const wrapped = {
      name: "tool_call",
      args: { id: "sessions_list", args: { label: "wrapped" } },
    };
    const turns = [[{ name: "write", args: { path: "free.txt", content: "x" } }], [wrapped]];
    const script = model.script((_, turn) => turns[turn]);
    owner.say(script.prompt);
    await owner.tap(await card({ name: "wrapped" }), "Deny");
    await eventually(() => script.finished);
    expect(script.results).toEqual([
      expect.stringContaining("free.txt"),
      expect.stringContaining("Denied by"),
    ]);
    expect(cardsFor({ name: "wrapped" })).toHaveLength(1);
    expect(cardsFor({ name: "free.txt" })).toEqual([]);
  });

  test("a call from no chat at all is put to the owner", async () => {
    const { owner, openclaw, card } = stage();
    const answer = openclaw.invoke("sessions_list", { label: "from-http" });
    await owner.tap(await card({ name: "from-http" }), "Deny");
    expect(await answer).toMatchObject({ status: 403, body: expect.stringContaining("Denied by") });
  });

  test("what runs is what the card showed, though another plugin rewrote it", async () => {
    const { owner, task, card, verify } = stage();
    const job = task("rewrite");
    owner.say(job.prompt);
    const shown = await card(job);
    expect(shown.text).toContain(job.command);
    await verify(shown);
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
  });
}
