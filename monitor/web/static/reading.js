// Marks, keys and newer postings.
import { $ } from "./base.js";

const POLL = 15_000; // milliseconds between looks for newer postings
const OPPOSITE = { read: "unread", unread: "read", star: "unstar", unstar: "star" };

async function mark(button) {
  const [action, id] = button.value.split(" ");
  const body = new URLSearchParams({ csrf: button.form.elements.csrf.value, mark: button.value, quietly: "1" });
  const reply = await fetch("/marks", { method: "POST", body, keepalive: true }).catch(() => null);
  if (reply?.status !== 204) return false;
  button.value = `${OPPOSITE[action]} ${id}`;
  button.setAttribute("aria-pressed", !action.startsWith("un"));
  return true;
}

function markRead(posting) {
  const button = $('.read[aria-pressed="false"]', posting);
  if (button) mark(button);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (button?.matches(".mark") && !form.dataset.plainly) {
    event.preventDefault();
    if (!(await mark(button))) {
      form.dataset.plainly = "yes"; // the page that comes back says what went wrong
      form.requestSubmit(button);
    }
  }
});

for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, ({ target, button }) => {
    if (button < 2 && target.closest("h3 a")) markRead(target.closest("[data-posting]"));
  });
}
markRead($("[data-opened]"));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const all = [...document.querySelectorAll("[data-posting]")];
  const current = event.target.closest("[data-posting]") ?? $("[data-opened]");
  const action = {
    "/": () => $('input[type="search"]')?.focus(),
    j: () => $("h3 a", all[all.indexOf(current) + 1] ?? null)?.focus(),
    k: () => $("h3 a", all[all.indexOf(current) - 1] ?? null)?.focus(),
    s: () => $(".star", current)?.click(),
    m: () => $(".read", current)?.click(),
    d: () => $("[data-details]", current)?.click(),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

const fresh = $("[data-poll]");
async function lookForNewer() {
  if (document.hidden || !fresh.hidden) return;
  const reply = await fetch(fresh.dataset.poll).catch(() => null);
  fresh.hidden = !(reply?.ok && Number(await reply.text()) > Number(fresh.dataset.shown));
}
if (fresh) {
  setInterval(lookForNewer, POLL);
  document.addEventListener("visibilitychange", lookForNewer);
}
