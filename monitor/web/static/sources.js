// Adding and checking sources.
import { $ } from "./base.js";

// Enter presses a form's first button, which is Preview; in the last step of adding, it should save.
$("[data-last-step]")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && event.target.matches("input")) {
    event.preventDefault();
    $("button", event.currentTarget).click();
  }
});
$("#found")?.scrollIntoView({ block: "nearest" });

// After "Check now", show how it went. A check that is stuck in a queue must not reload the page for ever.
const reloads = $("[data-due]") ? (history.state?.reloads ?? ($(".note.good") ? 0 : Infinity)) : Infinity;
if (reloads < 5) {
  history.replaceState({ reloads: reloads + 1 }, "");
  setTimeout(() => location.reload(), 2500);
}
