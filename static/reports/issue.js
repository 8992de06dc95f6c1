// The draft shows the tests that are ticked.
const form = document.querySelector("#issue");
const draft = document.querySelector("#draft");
const follow = () => {
  draft.search = new URLSearchParams(new FormData(form).getAll("tests").map((id) => ["tests", id]));
};
form.addEventListener("change", follow);
follow();
