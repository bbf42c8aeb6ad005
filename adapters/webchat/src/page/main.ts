import { showApp } from "./app.ts";
import { el, fill } from "./dom.ts";
import { goToCard } from "./inbox.ts";
import { followOtherTabs, isSignedIn, problemOf, Refused, signIn } from "./session.ts";
import { locale, words } from "./words.ts";

const brand = el("h1", {}, el("img", { src: "page/icon.svg", alt: "" }), "Countersign");

document.documentElement.lang = locale;
followOtherTabs();
addEventListener("hashchange", () => {
  if (fragment().has("sign-in")) location.reload();
  else followCardLink();
});

const problem = await followSignInLink();
if (isSignedIn()) {
  showApp(brand);
  followCardLink();
} else {
  showSignIn(problem);
}

function fragment(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** Resolves with why the link did not work, if it did not. */
async function followSignInLink(): Promise<string | undefined> {
  const code = fragment().get("sign-in");
  if (code === null) return undefined;
  history.replaceState(null, "", location.pathname);
  try {
    await signIn(code);
    return undefined;
  } catch (error) {
    const spent = error instanceof Refused && error.status === 401;
    return spent ? words.signIn.refused : problemOf(error);
  }
}

function followCardLink(): void {
  const id = fragment().get("approval")?.toLowerCase();
  if (id && /^[\w:-]{1,64}$/.test(id)) goToCard(id);
}

function showSignIn(why: string | undefined): void {
  const main = el(
    "main",
    { class: "sign-in" },
    brand,
    el("h2", {}, words.signIn.heading),
    why && el("p", { class: "danger", role: "alert" }, why),
    el("p", {}, words.signIn.how),
    el("pre", {}, "countersign tokens link"),
  );
  fill(document.body, main);
}
