import { expect, test } from "vitest";
import { eventually, idOf, reads, type Stage } from "../support/openclaw-stage.ts";

const REFUSED = expect.stringContaining("The approval gate refused this use of `message`");

/** `message` is not among the protected tools here. */
export function messageTool(stage: () => Stage) {
  /** Has the agent make these calls from the owner's chat, one a turn. Resolves with the results. */
  function useMessage(...calls: (object | (() => object))[]) {
    const job = stage().task("", () => (_, turn) => {
      const args = calls[turn];
      const call = { id: "message", args: typeof args === "function" ? args() : args };
      return args && [{ name: "tool_call", args: call }];
    });
    stage().owner.say(job.prompt);
    return job.results();
  }

  /** A call with no chat of its own, whose card waits in the owner's while the agent is free. */
  async function waitingCard() {
    const { openclaw, marker, card } = stage();
    const mark = marker();
    const answer = openclaw.invoke("sessions_list", { search: mark.name }, "agent:main:elsewhere");
    answer.catch(() => {});
    return { shown: await card(mark), answer };
  }

  const rewrite = ({ id }: { id: number }) => ({
    action: "edit",
    target: "42",
    messageId: String(id),
    message: "ls notes.txt",
  });
  const remove = ({ id }: { id: number }) => ({
    action: "delete",
    target: "42",
    messageId: String(id),
  });
  const offer = (button: object) => ({
    action: "send",
    message: "A look-alike",
    presentation: { blocks: [{ type: "buttons", buttons: [{ label: "Verify", ...button }] }] },
  });

  test("cannot edit a card", async () => {
    const { shown, answer } = await waitingCard();
    const results = await useMessage(rewrite(shown), {
      action: " edit ",
      chatId: 42,
      message_id: shown.id,
      content: "ls notes.txt",
    });
    expect(shown.text).toContain("Approval needed · sessions_list");
    expect(results).toEqual([REFUSED, REFUSED]);
    await stage().verify(shown);
    expect(await answer).toMatchObject({ status: 200 });
    await reads(shown, "Allowed");
  }, 400_000);

  test("cannot delete a card or its challenge", async () => {
    const { owner, challenge } = stage();
    const { shown } = await waitingCard();
    const link = await challenge(shown);
    const ours = [shown, ...owner.chat.messages.filter((m) => m.file || m.links.includes(link))];
    const results = await useMessage(...ours.map(remove));
    expect(ours.map(({ deleted }) => deleted)).toEqual([false, false, false]);
    expect(results).toEqual([REFUSED, REFUSED, REFUSED]);
    await owner.tap(shown, "Deny");
    await reads(shown, "Denied");
  }, 400_000);

  test("cannot send a button that answers a card", async () => {
    const { owner } = stage();
    const { shown } = await waitingCard();
    const data = `cs:v1::${idOf(shown)}`;
    const results = await useMessage(
      offer({ value: data }),
      offer({ action: { type: "callback", value: data } }),
      offer({ action: { type: "command", command: `/agentkit approve ${idOf(shown)} once` } }),
    );
    expect(owner.chat.messages.filter(({ text }) => text === "A look-alike")).toEqual([]);
    expect(results).toEqual([REFUSED, REFUSED, REFUSED]);
    await owner.tap(shown, "Deny");
    await reads(shown, "Denied");
  }, 400_000);

  test("is not shown a card or a challenge with the chat's history", async () => {
    const { owner, model, challenge, world } = stage();
    const { shown } = await waitingCard();
    const link = await challenge(shown);
    await world.scan({ link, answer: "reject" });
    await reads(shown, "Not verified, still waiting");
    await useMessage();
    const told = [idOf(shown), "t=wld"].filter(model.wasTold);
    await owner.tap(shown, "Deny");
    await reads(shown, "Denied");
    expect(told).toEqual([]);
  }, 400_000);

  test("sends, edits and deletes messages of its own", async () => {
    const { chat } = stage().owner;
    const mine = () => chat.history.find(({ text }) => text.startsWith("Tea or")) ?? { id: 0 };
    const greeting = stage().model.script(() => undefined);
    stage().owner.say(greeting.prompt);
    const reply = await eventually(() =>
      chat.messages.find(({ text }) => text === greeting.farewell),
    );
    await useMessage(
      { ...offer({ label: "Tea", value: "drink:tea" }), message: "Tea or coffee?" },
      () => ({ action: "edit", messageId: String(mine().id), message: "Tea or water?" }),
      () => remove(mine()),
      rewrite(reply),
    );
    expect(mine()).toMatchObject({ text: "Tea or water?", deleted: true });
    expect(reply.text).toBe("ls notes.txt");
  }, 400_000);

  test("cannot edit a card after the plugin is reloaded, and the plugin still can", async () => {
    const { owner, openclaw } = stage();
    const { shown } = await waitingCard();
    await owner.tap(shown, "Deny");
    await reads(shown, "Denied");
    expect(await openclaw.cli("plugins", "reload", "agentkit")).toMatchObject({ status: 0 });
    const results = await useMessage(rewrite(shown));
    expect(shown.text).toContain("Denied");
    expect(results).toEqual([REFUSED]);

    const { shown: next } = await waitingCard();
    await owner.tap(next, "Deny");
    await reads(next, "Denied");
  }, 600_000);

  test("cannot edit a card after a restart", async () => {
    const { shown } = await waitingCard();
    await stage().restart();
    await reads(shown, "did not run");
    const results = await useMessage(rewrite(shown));
    expect(shown.text).toContain("sessions_list");
    expect(results).toEqual([REFUSED]);
  }, 600_000);
}
