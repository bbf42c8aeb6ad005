import { toast } from "./announce.ts";
import { button } from "./dom.ts";
import { words } from "./words.ts";

const raised = new Map<string, Notification>();

/** Offered until the person has answered the browser's own question. */
export function notifyButton(): HTMLElement | undefined {
  if (!("Notification" in window) || Notification.permission !== "default") return undefined;
  const element = button(words.notifyMe, "quiet", async () => {
    const permission = await Notification.requestPermission();
    if (permission === "default") return;
    element.remove();
    toast(permission === "granted" ? words.notificationsOn : words.notificationsBlocked);
  });
  return element;
}

/** Names the tool and no argument, since a lock screen may show it. */
export function notify(card: { id: string; heading: string; tool: string }): void {
  if (document.hasFocus()) return;
  try {
    if (Notification.permission !== "granted") return;
    // With a tag, several open tabs raise one notification between them.
    const notification = new Notification(card.heading, { body: card.tool, tag: card.id });
    notification.addEventListener("click", () => {
      window.focus();
      location.hash = `approval=${card.id}`;
    });
    raised.set(card.id, notification);
  } catch {
    // Phone browsers let only a service worker notify. The count in the title still shows.
  }
}

export function withdrawNotification(id: string): void {
  raised.get(id)?.close();
  raised.delete(id);
}
