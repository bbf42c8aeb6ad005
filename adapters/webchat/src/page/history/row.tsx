import type { HistoryCall, HistoryItem } from "@countersign/renderer-sdk";
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { format, locale, verifierName, words } from "../locale.ts";
import {
  FieldBoxes,
  GraveEffects,
  spellOutUnseen,
  StoredFacts,
  SummaryLine,
} from "../ui/fields.tsx";
import { exactTime, Timestamp } from "../ui/time.tsx";

const NOT_RELEASED = new Set(["denied", "expired", "cancelled"]);

export function Row({ item, opened }: { item: HistoryItem; opened: Set<number> }): VNode {
  const isOpen = useSignal(opened.has(item.seq));
  if (item.kind === "note") {
    return (
      <li class="note">
        <p>{spellOutUnseen(item.explanation)}</p>
        <span class="soft when">
          <Timestamp at={item.at} />
        </span>
      </li>
    );
  }

  function onToggle(open: boolean): void {
    isOpen.value = open;
    if (open) opened.add(item.seq);
    else opened.delete(item.seq);
  }

  const { summary, outcome, decidedBy, decidedAt, agent, host } = item;
  const names = decidedBy.map(spellOutUnseen).join(words.history.and);
  const yeses = item.confirmations.flatMap(({ approver }) => approver ?? []).map(spellOutUnseen);
  const inVain = NOT_RELEASED.has(outcome) && yeses.join(words.history.and);
  return (
    <li data-state={outcome}>
      <details open={isOpen.value} onToggle={({ currentTarget }) => onToggle(currentTarget.open)}>
        <summary>
          <span class="what">
            <SummaryLine line={summary.line} />
          </span>
          <span class="soft when">
            <Timestamp at={decidedAt ?? item.at} />
          </span>
          <span class="soft who">
            <span class="state">{outcome !== "pending" && words.history.outcomes[outcome]}</span>
            {names && <span>{format(words.history.by, { names })}</span>}
            {inVain && <span>{format(words.history.yesFrom, { names: inVain })}</span>}
            <code>{spellOutUnseen(agent ?? host)}</code>
            {item.practice && <span class="badge">{words.practice}</span>}
            {item.cut && <span class="badge">{words.history.cut}</span>}
          </span>
        </summary>
        {isOpen.value && <Call call={item} />}
      </details>
    </li>
  );
}

function Call({ call }: { call: HistoryItem & HistoryCall }): VNode {
  const { fields } = words.grants;
  const said = [
    { label: fields.reason, value: call.agentReason },
    { label: words.history.denyReason, value: call.denyReason },
    { label: words.history.why, value: call.explanation },
  ];
  const proofs = new Set(call.confirmations.flatMap(({ verifier }) => verifier ?? []));
  return (
    <div class="call">
      <GraveEffects labels={call.summary.grave} />
      {call.cut && (
        <p class="soft">
          {format(words.history.cutNote, { bytes: call.cut.bytes.toLocaleString(locale) })}
        </p>
      )}
      <FieldBoxes
        kind="args"
        fields={Object.entries(call.args).map(([name, value]) => ({
          label: spellOutUnseen(name),
          value: spellOutUnseen(value),
        }))}
      />
      <FieldBoxes
        kind="quotes"
        fields={said.flatMap(({ label, value }) =>
          value ? [{ label, value: spellOutUnseen(value) }] : [],
        )}
      />
      <StoredFacts
        fields={[
          { label: fields.requester, value: call.requester },
          { label: fields.tool, value: call.tool },
          { label: fields.agent, value: call.agent },
          { label: fields.host, value: call.host },
          { label: fields.project, value: call.project },
          { label: fields.session, value: call.session },
          { label: fields.id, value: call.id },
          { label: words.history.digest, value: call.cut && call.digest },
        ]}
      />
      <p class="soft times">
        <span>{format(words.history.asked, { time: exactTime(call.at) })}</span>
        <span>{format(words.history.decided, { time: exactTime(call.decidedAt ?? call.at) })}</span>
        {[...proofs].map((id) => (
          <span key={id}>{format(words.history.proof, { name: verifierName(id) })}</span>
        ))}
      </p>
    </div>
  );
}
