import { el, section } from "./dom.ts";
import { chat } from "./gate-client.ts";
import { words } from "./locale.ts";
import { toastOnFailure } from "./notifications.ts";

const KEPT_LINES = 30;

const log = el("div", {
  class: "log",
  role: "log",
  tabindex: "0",
  "aria-labelledby": "command-heading",
});
const input = el("input", {
  "aria-labelledby": "command-heading",
  placeholder: "/agentkit help",
  autocapitalize: "off",
  autocomplete: "off",
  spellcheck: "false",
  required: "",
});
const form = el("form", { class: "row" }, input, el("button", {}, words.command.send));
export const commandBox = section("command", words.command.heading, form, log);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value;
  void toastOnFailure(async () => {
    const replies = await chat({ text });
    if (input.value === text) input.value = "";
    append(el("pre", { class: "typed" }, text));
    for (const reply of replies) append(el("p", {}, reply.text));
  });
});

/** Shows a message from the gate that is neither a card nor a challenge. */
export function showNotice(id: string, text: string): void {
  const known = document.getElementById(`notice-${id}`);
  if (known) known.textContent = text;
  else append(el("p", { id: `notice-${id}` }, text));
}

function append(line: HTMLElement): void {
  log.append(line);
  if (log.children.length > KEPT_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}
