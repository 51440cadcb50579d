// The dialog lives outside the sheet, so that pictures arriving behind it do not disturb the typing.
const dialog = element.querySelector("dialog");
const form = dialog.querySelector("form");
let opened = null;
let sent = false;

function send(action, more) {
  const { sheet, number } = JSON.parse(opened);
  sent = true;
  trigger("click", { detail: { action, sheet, number, ...more } });
}

// Select `value`, adding it to the menu if it is not one of the usual choices.
function choose(menu, value) {
  if (![...menu.options].some((option) => option.value === value)) menu.prepend(new Option(value, value));
  menu.value = value;
}

function addRow(step, was) {
  const row = dialog.querySelector(".pattern > .food").cloneNode(true);
  const [name, place, state] = row.querySelectorAll("input, select");
  const inUse = new Set(step.foods.map((food) => food.location));
  place.querySelector("optgroup").append(...[...inUse].map((each) => new Option(each, each)));
  name.value = was?.name ?? "";
  choose(place, was?.location ?? step.vessel ?? "bowl");
  choose(state, was?.state ?? "added");
  row.classList.toggle("part", Boolean(was?.part_of));
  row.placement = () => ({ name: name.value, place: place.value, state: state.value, was });
  const elsewhere = was && step.vessel && was.location !== step.vessel;
  dialog.querySelector(elsewhere ? "#foods-elsewhere" : "#foods-here").append(row);
  return name;
}

function changedFoods() {
  const differs = ({ name, place, state, was }) =>
    was ? name !== was.name || place !== was.location || state !== was.state : name.trim();
  return [...dialog.querySelectorAll(".foods > .food")].map((row) => row.placement()).filter(differs);
}

function fill(step) {
  for (const list of dialog.querySelectorAll(".foods")) list.replaceChildren();
  for (const food of step.foods) addRow(step, food);
  dialog.querySelector("#editor-title").textContent = `Step ${step.number}`;
  dialog.querySelector("#editor-step").textContent = step.text;
  form.caption.value = step.caption;
  form.changes.value = step.changes;
  form.save.textContent = step.ownPhoto ? "Save" : "Save and redraw";
}

document.addEventListener("click", (click) => {
  const button = click.target.closest("button[data-edit]");
  if (!button) return;
  // What was typed stays only if it was never saved: the dialog was closed with Escape, or the edit was refused.
  const unsaved = !sent || document.querySelector("#sheet .error");
  if (button.dataset.edit !== opened || !unsaved) fill(JSON.parse(button.dataset.edit));
  opened = button.dataset.edit;
  sent = false;
  dialog.showModal();
});

form.addEventListener("submit", () =>
  send("redraw", { caption: form.caption.value, changes: form.changes.value, foods: changedFoods() }),
);
form.add.addEventListener("click", () => addRow(JSON.parse(opened), null).focus());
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
  send("photos", { photos: { [JSON.parse(opened).number]: path } });
  dialog.close();
});
