import type { VNode } from "preact";
import { get } from "../gate/client.ts";
import { approver, isPractice } from "../gate/connection.ts";
import { resource, useLive } from "../gate/resource.ts";
import { format, verifierName, words } from "../locale.ts";
import { LoadState, Section } from "../ui/controls.tsx";
import { spellOutUnseen } from "../ui/fields.tsx";
import { Snippet } from "../ui/snippet.tsx";
import { dateAndTime } from "../ui/time.tsx";

const { credentials: own } = words.settings;

/** One item of `GET /v1/credentials`. */
interface Credential {
  readonly verifier: string;
  readonly id: string;
  readonly label?: string;
  readonly createdAt?: number;
  readonly problem?: string;
}

const enrolled = resource(() => get<{ credentials: Credential[] }>("v1/credentials"));

/** A sign-in alone may not change these, so the page names the commands that do. */
export function Credentials(): VNode {
  const all = useLive(enrolled)?.credentials;
  const enroll = `countersign enroll ${shellWord(approver.value ?? "NAME")}`;
  return (
    <Section id="credentials" heading={own.heading}>
      <LoadState of={enrolled} />
      <ul class="panel">
        {all?.length === 0 && <li>{own.empty}</li>}
        {all?.map((credential) => (
          <Enrolled
            key={`${credential.verifier} ${credential.id}`}
            credential={credential}
            enroll={enroll}
          />
        ))}
        <li class="commands">
          <p class="soft">{own.add}</p>
          <Snippet text={`${enroll} --passkey`} label={own.copyAdd} />
        </li>
      </ul>
    </Section>
  );
}

function Enrolled({ credential, enroll }: { credential: Credential; enroll: string }): VNode {
  const { verifier, id, label, createdAt, problem } = credential;
  const name = label ? spellOutUnseen(label) : verifierName(verifier);
  const since = createdAt && format(own.since, { time: dateAndTime(createdAt) });
  // With no id, the command would remove all that they have enrolled.
  const remove = `${enroll} --remove --id ${shellWord(id)}${isPractice.value ? " --practice" : ""}`;
  return (
    <li>
      <h3>{name}</h3>
      <p class="soft">{[label && verifierName(verifier), since].filter(Boolean).join(" · ")}</p>
      {problem && <p class="warning">{format(own.problem, { problem })}</p>}
      <details>
        <summary class="soft">{own.remove}</summary>
        <Snippet text={remove} label={format(own.copyRemove, { name })} />
      </details>
    </li>
  );
}

function shellWord(text: string): string {
  return /^[\w.@-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
