const form = document.querySelector("#ballot");
const inputs = [...form.querySelectorAll("input.grade")];

// Only to light the matching step: the server decides what a grade is.
const halfSteps = (text) => {
  const numbers = text.replace(",", ".").split(/[-/]/).map(Number);
  return numbers.reduce((sum, number) => sum + number) / numbers.length;
};

inputs.forEach((input, place) => {
  const steps = [...input.parentElement.querySelectorAll(".steps button")];
  const light = () => {
    for (const step of steps) step.classList.toggle("chosen", halfSteps(step.value) === halfSteps(input.value));
  };
  input.addEventListener("input", light);
  input.addEventListener("keydown", (event) => {
    const next = inputs[place + { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (next) {
      event.preventDefault();
      next.select();
      next.focus();
    }
  });
  for (const step of steps) {
    step.addEventListener("click", () => {
      input.value = step.value;
      light();
    });
  }
  light();
});
