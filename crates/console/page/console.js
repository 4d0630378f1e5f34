// Keeps the page in step with the server, and sends the person's answers.

/** How long a button must have stood still before it takes a click. */
const STEADY_MS = 700;
const NOTICE_MS = 8000;
const RETRY_MS = 2000;

// The token leaves the address bar at once, since an agent can read browser windows.
const token = new URLSearchParams(location.search).get("token") ?? sessionStorage.getItem("token") ?? "";
history.replaceState(null, "", "/");
sessionStorage.setItem("token", token);

const titleMark = document.title;
const pending = find("#pending");
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();
/** @type {WeakMap<Element, number>} */
const deadlines = new WeakMap();
let watching = new AbortController();

class Locked extends Error {}

/** @param {string} selector @param {ParentNode} within */
function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} within */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** Each element has one timer, and setting it again starts it over.
 * @param {Element} owner @param {number} delay @param {() => void} action */
function later(owner, delay, action) {
  clearTimeout(timers.get(owner));
  timers.set(owner, setTimeout(action, delay));
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options = {}) {
  const response = await fetch(path, { ...options, headers: { Authorization: `Bearer ${token}` } }).catch(() => {
    throw new Error("The console does not answer. Run “tactum console” again, and open the address that it prints.");
  });
  if (!response.ok) throw new (response.status === 403 ? Locked : Error)(await response.text());
  return response;
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} text */
function announce(text) {
  const notice = find("#notice");
  notice.textContent = text;
  later(notice, NOTICE_MS, () => notice.replaceChildren());
}

/** @param {HTMLElement} button */
function disarm(button) {
  button.ariaDisabled = "true";
  later(button, STEADY_MS, () => (button.ariaDisabled = String(button.closest(".closed") !== null)));
}

/** Changes the page, then disarms every answer button that has come or moved.
 * @param {() => void} change */
function steadily(change) {
  const place = (/** @type {Element} */ button) => JSON.stringify(button.getBoundingClientRect());
  const before = new Map(all("button", pending).map((button) => [button, place(button)]));
  change();
  all("button", pending).filter((button) => before.get(button) !== place(button)).forEach(disarm);
}

/** A closed card keeps its room while the pointer is over the list, so that the next one stays where it is.
 * @param {HTMLElement} card */
function close(card) {
  card.classList.add("closed");
  find(".verdict", card).textContent ||= "No longer waiting";
  all("button", card).forEach(disarm);
  if (!pending.matches(":hover") || document.hidden) remove(card);
}

/** @param {HTMLElement} card */
function remove(card) {
  URL.revokeObjectURL(find("img", card).getAttribute("src") ?? "");
  card.remove();
}

/** Brings a list up to date. Items that stay are not touched, so they keep their focus and stay open.
 * @param {string} selector @param {Document} state @param {(item: HTMLElement) => void} retire */
function merge(selector, state, retire = (item) => item.remove()) {
  const list = find(selector);
  const old = new Map(all(":scope > li", list).map((item) => [item.dataset.key, item]));
  /** @type {HTMLElement | undefined} */
  let previous;
  for (const fresh of all(`${selector} > li`, state)) {
    const item = old.get(fresh.dataset.key) ?? fresh;
    if (!old.delete(fresh.dataset.key)) {
      if (list === pending) list.append(item);
      else if (previous) previous.after(item);
      else list.prepend(item);
    }
    item.toggleAttribute("data-has-picture", fresh.hasAttribute("data-has-picture"));
    for (const timer of all("[role=timer]", item)) {
      deadlines.set(timer, Date.now() + Number(find("[role=timer]", fresh).dataset.remaining));
    }
    previous = item;
  }
  old.forEach(retire);
}

/** @param {HTMLElement} card */
function showPicture(card) {
  const image = find("img", card);
  image.hidden = false;
  request(`/approvals/${card.dataset.key}/picture`)
    .then(async (response) => image.setAttribute("src", URL.createObjectURL(await response.blob())))
    .catch(() => image.setAttribute("alt", "The picture could not be loaded"));
}

/** @param {HTMLElement} timer */
function countDown(timer) {
  const seconds = Math.max(0, Math.ceil(((deadlines.get(timer) ?? 0) - Date.now()) / 1000));
  timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  if (seconds > 0 && timer.isConnected) later(timer, 1000, () => countDown(timer));
}

/** @param {boolean} isLive @param {string} trouble @param {number} waiting */
function showLink(isLive, trouble, waiting) {
  find("#live").hidden = !isLive;
  find("#link").textContent = isLive ? "Live" : "Not connected";
  find("#link").className = isLive ? "badge good" : "badge bad";
  if (find("#trouble").textContent !== trouble) find("#trouble").textContent = trouble;
  // The mark comes first, where no shortening of the title can cut it off.
  document.title = waiting > 0 ? `${titleMark} ${waiting} waiting` : titleMark;
}

/** @param {Document} state */
function show(state) {
  showLink(true, find("#trouble", state).textContent ?? "", all(".card", state).length);
  // A card that a failed read had closed comes back as a new one.
  const waiting = new Set(all(".card", state).map((card) => card.dataset.key));
  all(".closed").filter((card) => waiting.has(card.dataset.key)).forEach(remove);
  merge("#pending", state, close);
  merge("#grants", state);
  merge("#steps", state);
  all(".card[data-has-picture]:has(img[hidden])").forEach(showPicture);
  all("[role=timer]").forEach(countDown);
}

/** The server holds each request until something changes. */
async function watch() {
  let path = "/state";
  for (;;) {
    const { signal } = (watching = new AbortController());
    const next = async () => (await request(path, { signal })).text();
    try {
      // Hidden tabs share one connection, or six of them would leave the browser none for an answer.
      const html = await (document.hidden ? navigator.locks.request("watch", { signal }, next) : next());
      const state = new DOMParser().parseFromString(html, "text/html");
      path = `/state/after/${find("#revision", state).textContent}`;
      steadily(() => show(state));
    } catch (error) {
      path = "/state";
      if (signal.aborted) continue;
      showLink(false, messageOf(error), 0);
      if (error instanceof Locked) return;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

pending.addEventListener("click", (event) => {
  const button = event.target;
  if (!(button instanceof HTMLButtonElement) || button.closest(".closed")) return;
  if (button.ariaDisabled !== "false") return announce("That card has only just come or moved. Read it, then click again.");
  const card = /** @type {HTMLElement} */ (button.closest(".card"));
  all("button", card).forEach(disarm);
  request(`/approvals/${card.dataset.key}/${button.value}`, { method: "POST" })
    .then(async (response) => announce((find(".verdict", card).textContent = await response.text())))
    .catch((error) => announce(`Not done: ${messageOf(error)}`));
});

pending.addEventListener("pointerleave", () => steadily(() => all(".closed").forEach(remove)));

find("#stop").addEventListener("click", () => {
  request("/revoke", { method: "POST" })
    .then(async (response) => announce(await response.text()))
    .catch((error) => announce(`Not stopped: ${messageOf(error)}`));
});

document.addEventListener("visibilitychange", () => {
  all("button", pending).forEach(disarm);
  watching.abort();
});

watch();
