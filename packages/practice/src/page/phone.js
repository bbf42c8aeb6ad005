const PURPOSES = {
  "any-human": "The approver has not enrolled, so anyone's proof counts.",
  enrol: "Whoever approves this becomes the only person whose proof counts.",
  enrolled: "Only the person who enrolled counts. Try someone else, and see the gate refuse.",
};

const form = document.querySelector("#request");
const result = document.querySelector("#result");

async function call(step, fields) {
  const response = await fetch(`/phone/${step}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ link: location.href, ...fields }),
  }).catch(() => {
    throw new Error("The practice gate has stopped. Start it again, and ask for a new challenge.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.message);
  return body;
}

function finish(kind, title, text) {
  form.hidden = true;
  result.className = kind;
  result.querySelector("h1").textContent = title;
  result.querySelector("p").textContent = text;
  result.hidden = false;
  result.focus();
}

function fail(error) {
  finish("problem", "Nothing to answer", error.message);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const answer = event.submitter.value;
  const person = form.elements.person.value;
  form.inert = true;
  call("scan", { person, answer })
    .then(() =>
      answer === "approve"
        ? finish("sent", `Proof sent as the ${person}`, "Go back to see whether the gate took it.")
        : finish("rejected", "Rejected", "No proof was sent. You can close this page."),
    )
    .catch(fail);
});

try {
  const { description, purpose } = await call("preview");
  document.querySelector("#description").textContent = description;
  document.querySelector("#purpose").textContent = PURPOSES[purpose];
  form.hidden = false;
} catch (error) {
  fail(error);
}
