// A typed time outside the video becomes its nearest end, before Gradio sees it and answers with a raw error.
document.addEventListener(
  "input",
  ({ target }) => {
    if (!target.matches(".moment input[type=number]")) return;
    if (target.validity.rangeOverflow) target.value = target.max;
    if (target.validity.rangeUnderflow) target.value = target.min;
  },
  { capture: true },
);
