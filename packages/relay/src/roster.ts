/** Each approver's identities: by name, then by adapter id. */
export type Approvers = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

/** Who the approvers are on one channel. It keeps no copy, since the config reloads. */
export class Roster {
  readonly #approvers: () => Approvers;
  readonly #channelId: string;

  constructor(approvers: () => Approvers, channelId: string) {
    this.#approvers = approvers;
    this.#channelId = channelId;
  }

  names(): string[] {
    return Object.keys(this.#approvers());
  }

  identitiesOf(approver: string): readonly string[] {
    return this.#approvers()[approver]?.[this.#channelId] ?? [];
  }

  approverWith(senderId: string): string | undefined {
    return this.names().find((name) => this.identitiesOf(name).includes(senderId));
  }
}
