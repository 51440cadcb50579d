// The dialog for a sheet's painter, table and cookware.
const dialog = element.querySelector("dialog");
const form = dialog.querySelector("form");
let sheet = null;

document.addEventListener("click", (click) => {
  const button = click.target.closest("button[data-style]");
  if (!button) return;
  const style = JSON.parse(button.dataset.style);
  sheet = style.sheet;
  for (const name of ["painter", "table", "cookware"]) form[name].value = style[name];
  dialog.showModal();
});

form.addEventListener("submit", () => {
  const look = { table: form.table.value, cookware: form.cookware.value };
  trigger("click", { detail: { action: "restyle", sheet, painter: form.painter.value, look } });
});
form.discard.addEventListener("click", () => dialog.close());
