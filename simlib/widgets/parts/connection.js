// What every panel needs of the browser. This keeps the panel's keys from JupyterLab, warns when Python does not
// answer, and stores a backup of the work. connection.py is the other end.

const PATIENCE_MS = 2500; // How long Python may take to answer a ping before the warning shows.
const SEPARATOR = "\f"; // It stands between a backup's texts.

function render({ model, el, onModel, removed }) {
  const silenceWarning = makeWarning();
  const storageWarning = makeWarning();
  el.classList.add("simlib-connection");
  el.append(silenceWarning, storageWarning);

  let silenceTimer;
  let isRestored = false; // Until Python has the old backup, nothing may replace it.
  const oldBackup = readBackup(model);

  // Each ping carries the old backup, until Python says that it has it.
  function sendPing() {
    model.send(isRestored ? {} : { backup: oldBackup });
  }

  function checkPython() {
    silenceTimer ??= setTimeout(warnOfSilence, PATIENCE_MS);
    try {
      sendPing();
    } catch {
      // The connection has gone, so the timer will run out.
    }
  }

  function warnOfSilence() {
    const isInNotebook = el.closest(".jp-Cell .jp-OutputArea") && !el.closest(".simlib-play-page");
    const remedy = isInNotebook ? "run this cell again" : "reload the page";
    silenceWarning.textContent = `Python is not answering. If it is busy, wait. If it was stopped or restarted, ${remedy}.`;
    if (silenceWarning.hidden) {
      silenceWarning.hidden = false;
      silenceWarning.scrollIntoView({ block: "nearest" });
    }
    silenceTimer = undefined;
    checkPython(); // A ping or its answer can be lost, so go on until Python is back.
  }

  function onAnswer(answer) {
    clearTimeout(silenceTimer);
    silenceTimer = undefined;
    silenceWarning.hidden = true;
    if (answer.restored) {
      isRestored = true;
      writeBackup();
    }
  }

  function writeBackup() {
    const backup = model.get("earlier") + model.get("latest");
    try {
      if (isRestored) {
        for (const storage of storages(model)) storage.setItem(storageKey(model), backup);
      }
      storageWarning.hidden = true;
    } catch {
      storageWarning.textContent = "The browser's storage is full or switched off, so there is no backup. Use Save.";
      storageWarning.hidden = !backup;
    }
  }

  // Listen for events in this panel, but not for those in another panel inside it.
  function listenInPanel(type, listener) {
    const listenerIfInPanel = (event) => {
      const panel = event.target.closest?.(".simlib-panel");
      if (panel && panel === el.closest(".simlib-panel")) listener(event, panel);
    };
    window.addEventListener(type, listenerIfInPanel, { capture: true, signal: removed });
  }

  // The panel takes the focus at a click on a picture or a margin. Otherwise the cell would, and there R makes
  // the cell raw and DD deletes it.
  listenInPanel("pointerdown", (_, panel) => {
    panel.tabIndex = -1;
  });
  listenInPanel("keydown", (event) => {
    // JupyterLab looks for this attribute only on the element with the focus. It may keep keys such as Ctrl-S.
    const isForJupyter = event.ctrlKey || event.metaKey;
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter);
    if (!event.repeat && event.key !== "Tab") checkPython();
  });
  listenInPanel("click", checkPython);

  onModel("change:earlier", writeBackup);
  onModel("change:latest", writeBackup);
  onModel("msg:custom", onAnswer);
  sendPing();
  removed.addEventListener("abort", () => clearTimeout(silenceTimer));
}

function makeWarning() {
  const warning = document.createElement("div");
  warning.className = "simlib-error";
  warning.role = "alert";
  warning.hidden = true;
  return warning;
}

function storageKey(model) {
  return `simlib ${model.get("backup_name")}`;
}

// localStorage outlasts the tab, but another tab may have written to it. sessionStorage is this tab's own. It
// comes last, so that its work counts as the latest.
function storages(model) {
  return model.get("backup_name") ? [localStorage, sessionStorage] : [];
}

// Return the backups of both storages as one.
function readBackup(model) {
  try {
    const backups = storages(model).map((storage) => storage.getItem(storageKey(model)));
    return [...new Set(backups.filter(Boolean))].join(SEPARATOR);
  } catch {
    return ""; // Storage is switched off, which `writeBackup` reports.
  }
}
