// Gradio runs this with `element` and `trigger`. A button's data-event names the event that carries its data.
element.addEventListener("click", (click) => {
  const button = click.target.closest("button[data-event]");
  if (!button) return;
  const { event, detail, confirm: question, ...data } = button.dataset;
  if (question && !confirm(question)) return;
  if (detail) {
    data.detail = JSON.parse(detail);
    if (data.detail.action === "cancel") button.textContent = "Stopping…";
  }
  trigger(event, data);
});
