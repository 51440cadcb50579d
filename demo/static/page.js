// Behaviour of the whole page: the theme, the open tab, a lost connection, scrolling and keyboard focus.

// The theme changes without a reload. Until the visitor chooses one, Gradio follows the system's.
function applyTheme() {
  const chosen = localStorage.getItem("statewise theme");
  if (chosen) document.body.classList.toggle("dark", chosen === "dark");
}
applyTheme();

element.addEventListener("click", ({ target }) => {
  if (target.id === "theme") {
    localStorage.setItem("statewise theme", document.body.classList.contains("dark") ? "light" : "dark");
    applyTheme();
  }
  if (target.id === "sign-out") sessionStorage.clear();
  if (target.closest("#connection button")) location.reload();
});

// The open tab is named in the address, so a reload or a bookmark returns to it.
let tabRestored = false;

function rememberTab() {
  const tabs = [...document.querySelectorAll("#jobs [role=tab]")];
  const open = tabs.find((tab) => tab.ariaSelected === "true");
  const named = tabs.find((tab) => `#${tab.dataset.tabId}` === location.hash);
  if (!open || open === named) tabRestored ||= Boolean(open);
  else if (named && !tabRestored) named.click();
  else {
    tabRestored = true;
    history.replaceState(null, "", `#${open.dataset.tabId}`);
  }
}

// Gradio drops a request that fails for want of a sign-in or a server, and shows nothing.
const connection = element.querySelector("#connection");
const plainFetch = window.fetch;

function report(problem, remedy) {
  connection.hidden = !problem;
  connection.firstChild.textContent = problem && `${problem} Your sheets and your typed text are kept.`;
  connection.lastChild.textContent = remedy;
}

window.fetch = async (resource, options) => {
  if (!String(resource.url ?? resource).includes("/gradio_api/")) return plainFetch(resource, options);
  try {
    const response = await plainFetch(resource, options);
    report(response.status === 401 ? "Your sign-in has ended, so nothing can be saved." : "", "Sign in again");
    return response;
  } catch (error) {
    if (error.name !== "AbortError") report("Statewise is not answering. Start it again, then reload.", "Reload");
    throw error;
  }
};

// A result or an error that appears outside the view is scrolled to. On a phone, results lie below the form.
const RESULTS = ".workspace > :last-child";
let awaitsResult = false;
let lastAlert = "";

document.addEventListener("click", ({ target }) => {
  const asks = ".inputs button.primary, .examples button, #plan [data-event=submit], #open-sheet";
  awaitsResult = Boolean(target.closest(asks)) || (awaitsResult && target.type === "file");
  lastAlert = target.closest(asks) ? "" : lastAlert;
});

function reveal(mutations) {
  const shown = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
  const alert = shown("#photos .notice") ?? shown(".proposal") ?? shown(".notice.error, #remark .warning");
  const words = alert?.textContent ?? "";
  if (words && words !== lastAlert) alert.scrollIntoView({ block: "nearest" });
  lastAlert = words;

  const result = shown(RESULTS);
  if (!awaitsResult || !mutations.some(({ target }) => result?.contains(target) && target.parentElement?.closest(".sw .sw"))) return;
  awaitsResult = false;
  const start = result.querySelector(".sheet") ?? result;
  const { top } = start.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) start.scrollIntoView();
}

// When the focused control is removed or disabled, as after an upload, focus stays in that part of the page.
let focused = [];
document.addEventListener("focusin", (focus) => (focused = focus.composedPath().filter((each) => each instanceof HTMLElement)));
document.addEventListener("pointerdown", () => (focused = []));

function keepFocus() {
  const usable = (each) => each.isConnected && !each.disabled && each.checkVisibility();
  if (!focused.length || usable(focused[0])) return;
  if (![document.body, focused[0]].includes(document.activeElement)) return;
  const nearest = focused.find(usable);
  if (!nearest.hasAttribute("tabindex")) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

new MutationObserver((mutations) => {
  rememberTab();
  reveal(mutations);
  keepFocus();
}).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["disabled", "aria-busy", "aria-selected"] });
