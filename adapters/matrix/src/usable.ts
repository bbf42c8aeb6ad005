import { CountersignError } from "@countersign/renderer-sdk";
import type { MatrixOptions } from "./options.ts";

/** Catches the mistakes that a homeserver would answer only with a riddle. Quotes no secret. */
export function assertUsable(options: MatrixOptions): void {
  const notAnId = options.rooms.find((room) => !/^!\S+$/.test(room));
  if (notAnId !== undefined) {
    refuse(
      `matrix.rooms has ${JSON.stringify(notAnId)}, which is not a room id. An id starts with "!". ` +
        'Invite the bot and send "!agentkit whoami" in the room to see it.',
    );
  }
  if ("client" in options) return;
  const url = URL.parse(options.homeserver.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search || url.hash) {
    refuse("matrix.homeserver must be a plain address, such as https://matrix.example.org.");
  }
  if (!/^[!-~]+$/.test(options.accessToken.trim())) {
    refuse("MATRIX_ACCESS_TOKEN must be the bot's access token alone, with no spaces in it.");
  }
}

function refuse(message: string): never {
  throw new CountersignError("MATRIX_OPTIONS_INVALID", message);
}
