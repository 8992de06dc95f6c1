// A scanner types where the focus is, so "/" puts it in the search box from anywhere.
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    document.querySelector("#find")?.focus();
  }
});

// Start at the field at fault, or else at a form's first.
const first =
  document.querySelector("[aria-invalid=true]") ??
  document.querySelector("[data-focus] :is(input:not([type=hidden]), select, textarea)");
first?.focus();

// Following a link must not silently drop what was typed on a worksheet.
const unsaved = new Set();
document.addEventListener("input", ({ target }) => target.form?.matches("[data-unsaved]") && unsaved.add(target.form));
document.addEventListener("submit", ({ target }) => unsaved.delete(target));
window.addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

// A live region that has stopped updating must not look as if it were current.
document.addEventListener("htmx:afterRequest", (event) => {
  if (event.detail.elt.id === "live") document.querySelector("#offline").hidden = !!event.detail.successful;
});

// Keep the keyboard's place when a live region is replaced. htmx does so itself for whatever has an id.
let focused = null;
document.addEventListener("htmx:beforeSwap", (event) => {
  focused = document.activeElement.closest("#live a")?.getAttribute("href");
  // A click that began on the old region would be lost with it. The next poll brings the change.
  if (pressed && event.detail.elt.id === "live") event.detail.shouldSwap = false;
});
document.addEventListener("htmx:afterSettle", () => {
  if (focused) document.querySelector(`#live a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
});
let pressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  document.addEventListener(type, () => (pressed = type === "pointerdown"));
}

// The lab's time zone is most likely this browser's.
const zone = document.querySelector("form[data-focus] select[name=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone?.value === "UTC" && [...zone.options].some((option) => option.value === here)) zone.value = here;
