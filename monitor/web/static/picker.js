// The picker: a click or Enter on the copy of a page chooses a list, ignores a part, or watches that part alone.
import { $ } from "./base.js";

const copy = $("#copy");
const all = (selector) => [...copy.querySelectorAll(selector)];
const mode = () => $("[name=mode]:checked").value;
let aimed = null;

// The selector that choosing this element would save.
const selectorOf = ({ dataset }) => (mode() === "items" ? (dataset.list ?? dataset.links) : dataset.part);
const choices = () => all(mode() === "items" ? "[data-list], [data-links]:not([data-list] *)" : "[data-part]");
const choiceAt = (element) =>
  mode() === "items" ? (element.closest("[data-list]") ?? element.closest("[data-links]")) : element.closest("[data-part]");

function outline(elements) {
  for (const element of all(".c-aimed")) element.classList.remove("c-aimed");
  for (const element of elements) element.classList.add("c-aimed");
}

function aim(element) {
  if (element === aimed) return;
  aimed = element;
  outline(element ? choices().filter((each) => selectorOf(each) === selectorOf(element)) : []);
}

// Scrolls the copy alone, and not the page around it.
function reveal(element) {
  const top = element.getBoundingClientRect().top - copy.getBoundingClientRect().top;
  if (top < 0 || top > copy.clientHeight - 80) copy.scrollTop += top - copy.clientHeight / 4;
}

function choose() {
  if (!aimed) return;
  const [button, selector] = [$("#picked"), selectorOf(aimed)];
  button.value = `${mode()} ${mode() === "items" && selector === button.dataset.unaided ? "" : selector}`;
  sessionStorage.setItem("picker", copy.scrollTop);
  button.form.requestSubmit(button);
}

// Down and Up go from list to list, or from part to part. Left widens the part, and Right narrows it.
function step(key) {
  if (key === "ArrowLeft") return aimed?.parentElement.closest("[data-part]");
  if (key === "ArrowRight") return $("[data-part]", aimed);
  const seen = new Set();
  const stops = choices().filter(
    (each) => (mode() === "items" || !$("[data-part]", each)) && !seen.has(selectorOf(each)) && seen.add(selectorOf(each)),
  );
  if (!aimed) return stops.find((each) => each.getBoundingClientRect().top >= copy.getBoundingClientRect().top);
  const side = key === "ArrowDown" ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const onward = stops.filter((each) => aimed.compareDocumentPosition(each) & side);
  return onward.at(key === "ArrowDown" ? 0 : -1);
}

if (copy) {
  $("#picker .tools").hidden = false;
  $("#picker .modes").addEventListener("change", () => aim(null));
  copy.addEventListener("pointermove", ({ target }) => aim(choiceAt(target)));
  copy.addEventListener("pointerleave", () => aim(null));
  copy.addEventListener("click", ({ target }) => {
    aim(choiceAt(target));
    choose();
  });
  copy.addEventListener("keydown", (event) => {
    if (event.key === "Enter") choose();
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const next = step(event.key);
    if (!next || !selectorOf(next)) return;
    aim(next);
    reveal(next);
    $("#picker [role=status]").textContent = next.innerText.slice(0, 200);
  });
  for (const row of document.querySelectorAll("[data-shows]")) {
    for (const type of ["pointerenter", "focusin"]) {
      row.addEventListener(type, () => {
        const rows = all("[data-list]").filter((each) => each.dataset.list === row.dataset.shows);
        aimed = null;
        outline(rows);
        if (rows.length) reveal(rows[0]);
      });
    }
    row.addEventListener("pointerleave", () => outline([]));
  }

  // After a choice, the picker is where it was left. Otherwise it opens at what is watched.
  const left = sessionStorage.getItem("picker");
  sessionStorage.removeItem("picker");
  if (left) {
    copy.scrollTop = Number(left);
    copy.focus({ preventScroll: true });
    setTimeout(() => $("#picker").scrollIntoView({ block: "nearest" }));
  } else if ($(".c-posting, .c-watched", copy)) {
    reveal($(".c-posting, .c-watched", copy));
  }
}
