// Upload photos that are chosen or dropped on the sheet, and confirm the steps that the server proposes for them.
const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });

async function propose(files) {
  const sheet = document.querySelector(".sheet")?.dataset.sheet;
  if (!sheet || !files.length) return;
  const uploads = await Promise.all(files.map((file) => upload(file)));
  chooser.value = "";
  trigger("submit", { sheet, photos: uploads.map(({ path }) => path) });
}

const close = () => trigger("submit", { photos: [] });

chooser.addEventListener("change", () => propose([...chooser.files]));
document.addEventListener("click", (click) => click.target.closest("button[data-add-photos]") && chooser.click());
document.addEventListener("dragover", (drag) => drag.target.closest?.(".sheet") && drag.preventDefault());
document.addEventListener("drop", (drop) => {
  if (!drop.target.closest?.(".sheet")) return;
  drop.preventDefault();
  propose([...drop.dataTransfer.files]);
});

element.addEventListener("reset", close);
element.addEventListener("change", () => element.querySelectorAll("select").forEach((each) => each.setCustomValidity("")));
element.addEventListener("submit", (submit) => {
  submit.preventDefault();
  const photos = {};
  for (const choice of element.querySelectorAll("select")) {
    if (choice.value in photos) {
      choice.setCustomValidity("Another photo has this step. A step takes one photo.");
      return choice.reportValidity();
    }
    if (choice.value) photos[choice.value] = choice.dataset.photo;
  }
  trigger("click", { detail: { action: "photos", sheet: submit.target.dataset.sheet, photos } });
  close();
});
