/** The bot's own login. The adapter syncs, encrypts and answers invitations by itself. */
export interface MatrixLogin {
  /** The address of the client API, such as `https://matrix.example.org`. */
  readonly homeserver: string;
  /** From a login that no other program uses: its device holds our encryption keys. */
  readonly accessToken: string;
  /** Needed only when the account already has cross-signing, to sign the bot's device. */
  readonly recoveryKey?: string | undefined;
  /** The users whose invitations the bot accepts. Read afresh each time, so it may be a getter. */
  readonly approvers?: readonly string[] | undefined;
  /** Cross-signing master keys by user id, in place of the ones pinned on first sight. */
  readonly masterKeys?: Readonly<Record<string, string>> | undefined;
}

/** A bot of your own. You start and stop its client; the adapter only listens and sends. */
export interface MatrixBot {
  readonly client: MatrixClientLike;
}

export type MatrixOptions = (MatrixLogin | MatrixBot) & {
  /** Names this channel instance. The default is `matrix`. */
  readonly id?: string | undefined;
  /** The ids of the rooms that get every card. */
  readonly rooms: readonly string[];
  /** The longest wait for one request, and the length of a long poll. The default is 20 seconds. */
  readonly timeoutMs?: number | undefined;
  /** Hears of what needs an operator's eye but stops nothing. Each message names the fix. */
  readonly warn?: ((message: string) => void) | undefined;
};

/** What the adapter uses of matrix-bot-sdk's `MatrixClient`. */
export interface MatrixClientLike {
  readonly accessToken: string;
  readonly crypto?: ClientCrypto | undefined;
  getWhoAmI(): Promise<unknown>;
  getJoinedRooms(): Promise<unknown>;
  getRoomStateEvent(roomId: string, type: string, stateKey: string): Promise<unknown>;
  createRoom(properties: object): Promise<unknown>;
  joinRoom(roomId: string): Promise<unknown>;
  leaveRoom(roomId: string): Promise<unknown>;
  uploadContent(data: Buffer, contentType: string, filename?: string): Promise<unknown>;
  doRequest(method: string, endpoint: string, query?: unknown, body?: unknown): Promise<unknown>;
  on(event: "room.event", listener: RoomListener): unknown;
  off(event: "room.event", listener: RoomListener): unknown;
}

export type RoomListener = (roomId: string, event: unknown) => void;

export interface ClientCrypto {
  encryptRoomEvent(roomId: string, type: string, content: object): Promise<object>;
  encryptMedia(file: Buffer): Promise<{ buffer: Buffer; file: object }>;
}
