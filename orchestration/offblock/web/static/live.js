// Keeps an open page current. It fetches the page again and swaps the parts marked `data-live`,
// so that what is being typed, and where the reader is, stay as they are.

const EVERY_MS = 60_000, WHILE_WAITING_MS = 2_000, AFTER_TYPING_MS = 150;

const partsOf = (page) => [...page.querySelectorAll("[data-live]")];
const layoutOf = (page) => partsOf(page).map((part) => part.id).join();
const shown = new Map(partsOf(document).map((part) => [part.id, part.innerHTML]));
let timer, newest = 0;

function refreshIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

function keepCurrent() {
  refreshIn(document.querySelector("[data-waiting]") ? WHILE_WAITING_MS : EVERY_MS);
}

async function refresh() {
  const turn = ++newest;
  keepCurrent();
  const page = await fetch(location.href, { signal: AbortSignal.timeout(EVERY_MS / 2) })
    .then((reply) => reply.text())
    .then((text) => new DOMParser().parseFromString(text, "text/html"))
    .catch(() => null);
  if (turn !== newest) return;
  const isAnswered = Boolean(page?.getElementById("standing"));
  document.getElementById("offline").hidden = isAnswered;
  if (!isAnswered) return;
  if (layoutOf(page) !== layoutOf(document)) return location.reload();
  document.title = page.title;
  partsOf(page).forEach(swap);
}

function swap(part) {
  if (shown.get(part.id) === part.innerHTML) return;
  shown.set(part.id, part.innerHTML);
  const open = [...document.querySelectorAll("details[open]")].map((each) => each.id);
  document.getElementById(part.id).replaceWith(part);
  open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
}

for (const form of document.querySelectorAll("form[data-instant]")) {
  const apply = (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(fields)}`);
    refreshIn(AFTER_TYPING_MS);
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", apply);
}

for (const wide of document.querySelectorAll("[data-show-end]")) wide.scrollLeft = wide.scrollWidth;
document.addEventListener("visibilitychange", () => document.hidden || refresh());
keepCurrent();
