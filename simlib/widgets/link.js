// What every panel needs of the browser: its keys, word of whether Python still answers, and a backup.

const PATIENCE = 2500; // Milliseconds.

function render({ model, el }) {
  const notice = Object.assign(document.createElement("div"), { className: "simlib-error", hidden: true });
  notice.setAttribute("role", "alert");
  el.classList.add("simlib-link");
  el.append(notice);
  const finished = new AbortController();
  let timer;

  function listen(type, action) {
    const inPanel = (event) => {
      const panel = event.target.closest?.(".simlib-panel");
      if (panel && panel === el.closest(".simlib-panel")) action(event, panel);
    };
    window.addEventListener(type, inPanel, { capture: true, signal: finished.signal });
  }

  function ping(message = {}) {
    timer ??= setTimeout(showSilence, PATIENCE);
    try {
      model.send(message);
    } catch {
      showSilence();
    }
  }

  function showSilence() {
    const remedy = el.closest(".jp-Cell .jp-OutputArea") && !el.closest(".simlib-arcade") ? "run this cell again" : "reload the page";
    notice.textContent = `Python is not answering. If it is busy, wait. If it was stopped or restarted, ${remedy}.`;
    notice.hidden = false;
    notice.scrollIntoView({ block: "nearest" });
  }

  // A click on a picture or a margin would give the focus to the cell, where R makes it raw and DD deletes it.
  listen("pointerdown", (_, panel) => (panel.tabIndex = -1));
  // JupyterLab asks only the element with the focus. It may have such keys as Ctrl-S.
  listen("keydown", (event) => {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !(event.ctrlKey || event.metaKey));
    if (!event.repeat && event.key !== "Tab") ping();
  });
  listen("click", () => ping());

  // This tab's own backup comes first. The other outlasts the tab.
  const key = () => `simlib ${model.get("place")}`;
  function withStores(use) {
    try {
      return model.get("place") ? use([sessionStorage, localStorage]) : null;
    } catch {
      return null; // Storage is full or switched off.
    }
  }
  const store = () => withStores((stores) => stores.forEach((each) => each.setItem(key(), model.get("backup"))));
  const answered = () => {
    clearTimeout(timer);
    timer = undefined;
    notice.hidden = true;
  };
  model.on("change:backup", store);
  model.on("msg:custom", answered);
  model.send({ backup: withStores((stores) => stores.map((each) => each.getItem(key())).find(Boolean)) ?? "" });

  return () => {
    finished.abort();
    clearTimeout(timer);
  };
}

export default { render };
