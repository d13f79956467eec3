// What every panel needs of the browser: its keys, word of whether Python still answers, and a backup.

const PATIENCE = 2500; // Milliseconds.

function render({ model, el, onModel, removed }) {
  const [notice, unsaved] = [0, 1].map(() =>
    Object.assign(document.createElement("div"), { className: "simlib-error", role: "alert", hidden: true }),
  );
  el.classList.add("simlib-link");
  el.append(notice, unsaved);
  let timer;

  function listen(type, action) {
    const inPanel = (event) => {
      const panel = event.target.closest?.(".simlib-panel");
      if (panel && panel === el.closest(".simlib-panel")) action(event, panel);
    };
    window.addEventListener(type, inPanel, { capture: true, signal: removed });
  }

  function ping() {
    timer ??= setTimeout(showSilence, PATIENCE);
    try {
      model.send(greeting);
    } catch {
      // The connection has gone, so the timer will run out.
    }
  }

  function showSilence() {
    const remedy = el.closest(".jp-Cell .jp-OutputArea") && !el.closest(".simlib-arcade") ? "run this cell again" : "reload the page";
    notice.textContent = `Python is not answering. If it is busy, wait. If it was stopped or restarted, ${remedy}.`;
    if (notice.hidden) {
      notice.hidden = false;
      notice.scrollIntoView({ block: "nearest" });
    }
    timer = undefined;
    ping(); // A question or its answer can be lost, so ask until Python is back.
  }

  // A click on a picture or a margin would give the focus to the cell, where R makes it raw and DD deletes it.
  listen("pointerdown", (_, panel) => (panel.tabIndex = -1));
  // JupyterLab asks only the element with the focus. It may have such keys as Ctrl-S.
  listen("keydown", (event) => {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !(event.ctrlKey || event.metaKey));
    if (!event.repeat && event.key !== "Tab") ping();
  });
  listen("click", () => ping());

  // One backup outlasts the tab, and another tab may have written it. This tab's own counts as the latest.
  const key = () => `simlib ${model.get("place")}`;
  const stores = () => (model.get("place") ? [localStorage, sessionStorage] : []);
  let restored = false; // Until Python has the old backup, nothing may replace it.
  let greeting = { backup: "" };

  function store() {
    const backup = model.get("earlier") + model.get("latest");
    try {
      for (const each of restored ? stores() : []) each.setItem(key(), backup);
      unsaved.hidden = true;
    } catch {
      unsaved.textContent = "The browser's storage is full or switched off, so there is no backup. Use Save.";
      unsaved.hidden = !backup;
    }
  }

  onModel("change:earlier", store);
  onModel("change:latest", store);
  onModel("msg:custom", (answer) => {
    clearTimeout(timer);
    timer = undefined;
    notice.hidden = true;
    if (answer.restored) {
      [restored, greeting] = [true, {}];
      store();
    }
  });
  try {
    const found = stores().map((each) => each.getItem(key()));
    greeting.backup = [...new Set(found.filter(Boolean))].join("\f");
  } catch {
    // Storage is switched off, which `store` reports.
  }
  model.send(greeting);
  removed.addEventListener("abort", () => clearTimeout(timer));
}
