const selects = [...document.querySelectorAll("#assignments .choice select")];

function showSwatches() {
  for (const select of selects) {
    const colour = select.selectedOptions[0]?.dataset.swatch ?? "";
    select.previousElementSibling.style.background = colour;
    select.previousElementSibling.classList.toggle("unmeasured", !colour);
  }
}

for (const select of selects) {
  select.addEventListener("change", () => {
    // One unstained cloth usually serves every cell, so the rest of its column follows until chosen itself.
    const { column } = select.dataset;
    delete select.dataset.follows;
    for (const other of selects) {
      if (column && other !== select && other.dataset.column === column && (!other.value || other.dataset.follows === select.name)) {
        other.value = select.value;
        other.dataset.follows = select.name;
      }
    }
    showSwatches();
  });
}
showSwatches();

const files = document.querySelector("#files");
files?.addEventListener("change", ({ target }) => target.type === "checkbox" && files.requestSubmit());
