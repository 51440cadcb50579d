// The dialog lives outside the sheet, so that pictures arriving behind it do not disturb the typing.
const dialog = element.querySelector("dialog");
const form = dialog.querySelector("form");
let opened = null;

function send(action, more) {
  const { sheet, number } = JSON.parse(opened);
  const interrupts = Boolean(document.querySelector(".sheet[aria-busy=true]"));
  trigger("click", { detail: { action, sheet, number, interrupts, ...more } });
}

document.addEventListener("click", (click) => {
  const button = click.target.closest("button[data-edit]");
  if (!button) return;
  // The same step, unchanged, means that the last edit was refused or left: keep what was typed.
  if (button.dataset.edit !== opened) {
    opened = button.dataset.edit;
    const step = JSON.parse(opened);
    dialog.querySelector("#editor-title").textContent = `Step ${step.number}`;
    dialog.querySelector("#editor-step").textContent = step.text;
    form.caption.value = step.caption;
    form.changes.value = step.changes;
  }
  dialog.showModal();
});

form.addEventListener("submit", () => send("redraw", { caption: form.caption.value, changes: form.changes.value }));
form.choose.addEventListener("click", () => form.photo.click());
form.discard.addEventListener("click", () => {
  opened = null;
  dialog.close();
});
form.photo.addEventListener("change", async () => {
  const [file] = form.photo.files;
  if (!file) return;
  const { path } = await upload(file);
  form.photo.value = "";
  send("photo", { photo: path });
  dialog.close();
});
