// Keeps one text box's text in the tab's session storage, with the typed texts that the page has replaced.
const button = element.querySelector("button");
const id = button.dataset.box;
const key = `statewise draft ${id} ${window.gradio_config.username ?? ""}`;
const draft = JSON.parse(sessionStorage.getItem(key)) ?? { text: "", typed: false, setAside: [] };
const box = () => document.querySelector(`#${id} :is(textarea, input)`);

function save() {
  button.hidden = !draft.setAside.length;
  try {
    sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // A whole web page may not fit in the storage. It can still be brought back until a reload.
  }
}

function show(text) {
  draft.text = box().value = text;
  box().dispatchEvent(new Event("input", { bubbles: true }));
  save();
}

document.addEventListener("input", (input) => {
  if (!input.isTrusted || input.target !== box()) return;
  Object.assign(draft, { text: input.target.value, typed: true });
  save();
});

addEventListener(`changed-${id}`, () =>
  setTimeout(() => {
    if (!box() || box().value === draft.text) return;
    if (draft.typed && draft.text.trim()) draft.setAside = [...draft.setAside, draft.text].slice(-10);
    Object.assign(draft, { text: box().value, typed: false });
    save();
  }),
);

button.addEventListener("click", () => {
  if (draft.typed && draft.text.trim()) draft.setAside.unshift(draft.text);
  draft.typed = true;
  show(draft.setAside.pop());
  box().focus();
});

(function restore() {
  if (!box()) requestAnimationFrame(restore);
  else if (draft.text && !box().value) show(draft.text);
  else save();
})();
