import { tryParseJson } from "@countersign/renderer-sdk/transport";
import type { ChannelState } from "@countersign/renderer-sdk";
import { z } from "zod";
import { chatAt, type Place } from "./place.ts";

const sightings = z.array(z.string()).catch([]);

/**
 * A person has one id in private chat, another in each group and another in guild channels, and
 * QQ does not say which belong together. Only the config does. What is learnt by watching is where
 * each of those ids is used, so no message from anyone can tie an id to another person.
 */
export class People {
  readonly #listed: () => readonly (readonly string[])[];
  readonly #users: () => readonly string[];
  readonly #seen = new Set<string>();
  #state: ChannelState | undefined;

  constructor(listed: () => readonly (readonly string[])[], users: () => readonly string[]) {
    this.#listed = listed;
    this.#users = users;
  }

  async load(state: ChannelState): Promise<void> {
    this.#state = state;
    const stored = tryParseJson((await state.get("seen")) ?? "");
    for (const sighting of sightings.parse(stored)) this.#seen.add(sighting);
  }

  /** Notes where a listed id is used. Strangers leave no trace. */
  saw(place: Place, id: string): void {
    const sighting = sightingOf(place, id);
    if (this.#seen.has(sighting) || !this.#listed().some((ids) => ids.includes(id))) return;
    this.#seen.add(sighting);
    // If this is lost, the person is asked once more to write to the bot.
    this.#state?.set("seen", JSON.stringify([...this.#seen])).catch(() => {});
  }

  /** The id of this person's private chat, where it is known. */
  privateId(userId: string): string | undefined {
    const ids = this.#idsOf(userId);
    const isPrivate = (id: string): boolean =>
      this.#users().includes(id) || this.#seen.has(sightingOf({ scene: "user", id }, id));
    return [userId, ...ids].find(isPrivate);
  }

  /** The id by which this person can be mentioned in a shared chat, where it is known. */
  idIn(place: Place, userId: string): string | undefined {
    if (place.scene === "user") return undefined;
    const ids = this.#idsOf(userId);
    return (
      ids.find((id) => this.#seen.has(sightingOf(place, id))) ??
      // Guild channels share one numeric id, and no openid is numeric.
      (place.scene === "channel" ? ids.find((id) => /^\d{1,20}$/.test(id)) : undefined)
    );
  }

  /** An id that is listed for two people speaks for neither. */
  #idsOf(userId: string): readonly string[] {
    const listed = this.#listed();
    const isUnique = (id: string): boolean => listed.filter((ids) => ids.includes(id)).length === 1;
    const own = isUnique(userId) ? listed.find((ids) => ids.includes(userId)) : undefined;
    return own?.filter(isUnique) ?? [userId];
  }
}

function sightingOf(place: Place, id: string): string {
  return `${chatAt(place).id} ${id}`;
}
