// This shows what Python drew, and sends back clicks and keys. It knows no rule of either game.
//
// Python sends a page, which has these fields:
//   regions   The HTML of each region, by name.
//   version   A number that goes up with each new position.
//   label     The board's name, for a screen reader.
//   editing   Whether this is the board editor.
//   played, length, counted   The slider's value, its maximum and its caption.
//   pause     The milliseconds to wait before sending a "tick", at which a strategy moves. Null means no tick.
//   focus     "lit" as a rule, "none" while a hint is being worked out, and "star" when the hint arrives.
//
// A choice is a lit place in the picture, or the button of an answer to a rule's question.

const LAYOUT = `
  <div data-region="status" role="status"></div>
  <div data-region="alert" role="alert"></div>
  <div class="columns">
    <div data-region="stage"></div>
    <div class="beside">
      <div data-region="question"></div>
      <div data-region="players"></div>
      <div data-region="choices"></div>
      <div data-region="buttons"></div>
      <label class="scrub"><span></span> <input type="range" min="0"> <span></span></label>
      <div data-region="advice" aria-live="polite"></div>
      <div data-region="log"></div>
    </div>
  </div>
  <div data-region="chart"></div>
  <div data-region="rules"></div>
  <input type="file" hidden>`;
const ARROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ENABLED_ANSWER = ".answer:not([aria-disabled])";
const MAX_UPLOAD_BYTES = 8_000_001; // This is a byte more than Python accepts, so that Python can say so.
const DOWNLOAD_LIFETIME_MS = 60_000;

function render({ model, el, onModel, removed }) {
  const root = document.createElement("div");
  root.className = "simlib-board";
  root.innerHTML = LAYOUT;
  root.tabIndex = 0;
  root.role = "group";
  el.append(root);
  const [slider, filePicker] = root.querySelectorAll("input");
  const stage = root.querySelector("[data-region=stage]");

  const viewId = Math.random().toString(36); // A board may be shown twice, or in two tabs.
  const drawnHtml = {}; // What each region holds now.
  let drawnVersion;
  let tickTimer;
  let pendingSliderValue = null; // This is where the user put the slider, until Python has got there.
  let isAwaitingHint = false;

  // Sending actions

  function send(action, fields, buffers) {
    model.send({ act: action, view: viewId, ...fields }, undefined, buffers);
  }

  // Python ignores this action if the position has changed in the meantime.
  function sendForThisPosition(action) {
    send(action, { version: model.get("page").version });
  }

  function activate(element, isRepeat) {
    if (!element || element.ariaDisabled) return;
    const action = element.dataset.act;
    if (action === "hint") isAwaitingHint = true;
    if (action === "load") {
      filePicker.click();
    } else if (element.closest("[data-region=buttons]")) {
      send(action);
    } else if (!isRepeat) {
      sendForThisPosition(action); // It could play a move, so a double click or a held key counts once.
    }
  }

  // Drawing a page

  function draw() {
    const page = model.get("page");
    if (!page?.regions) return; // The first page can arrive after the view is made.
    const isNewPosition = page.version !== drawnVersion;
    drawnVersion = page.version;
    // Drawing may remove the element that has the focus, so look at it first.
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    const wasChoosing = focused && (focused === root || isChoice(focused));

    drawRegions(page.regions);
    root.ariaLabel = page.label;
    root.classList.toggle("editing", Boolean(page.editing));
    drawSlider(page);

    // An ordinary page of the same position may have been sent before Python heard the request for a hint.
    const mayPrecedeHint = page.focus === "lit" && !isNewPosition && !root.querySelector(".why");
    if (!mayPrecedeHint) isAwaitingHint = page.focus === "none";

    if (focused) {
      placeFocus(page, focused, wasChoosing);
      if (isNewPosition) scrollToQuestion();
    }
    clearTimeout(tickTimer);
    if (page.pause != null) tickTimer = setTimeout(() => sendForThisPosition("tick"), page.pause);
  }

  function drawRegions(regions) {
    for (const [name, html] of Object.entries(regions)) {
      if (drawnHtml[name] === html) continue;
      drawnHtml[name] = html;
      const region = root.querySelector(`[data-region=${name}]`);
      region.innerHTML = html;
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) animate(region);
    }
  }

  function drawSlider(page) {
    slider.parentNode.hidden = !page.length;
    slider.previousElementSibling.textContent = page.counted;
    slider.max = page.length;
    if (pendingSliderValue === page.played || document.activeElement !== slider) pendingSliderValue = null;
    const isInUse = pendingSliderValue !== null || slider.matches(":active");
    if (!isInUse) slider.value = page.played;
    slider.nextElementSibling.textContent = `${page.played} of ${page.length}`;
  }

  // On a narrow page the answers are below the picture.
  function scrollToQuestion() {
    root.querySelector(`[data-region=question]:has(${ENABLED_ANSWER})`)?.scrollIntoView({ block: "nearest" });
  }

  // The keyboard and its focus

  function isChoice(element) {
    return stage.contains(element) || element.matches(".answer");
  }

  // Return the choices in the order in which the arrow keys visit them.
  function choices() {
    const places = [...stage.querySelectorAll(".lit")].sort((a, b) => a.dataset.order - b.dataset.order);
    return [...places, ...root.querySelectorAll(ENABLED_ANSWER)];
  }

  // Give the focus to a new hint's star, or find it a new home if its element has been redrawn.
  function placeFocus(page, focused, wasChoosing) {
    const star = root.querySelector(".best");
    if (page.focus === "star" && star) {
      star.focus({ preventScroll: true });
    } else if (focused === root || !focused.isConnected) {
      const staysPut = page.editing || !wasChoosing;
      const redrawnElement = staysPut && root.querySelector(`[data-act="${focused.dataset.act}"]`);
      // The next step is never New game, since one Enter too many would then start it.
      const nextStep = star || choices()[0] || root.querySelector("[data-region=choices] .next");
      (redrawnElement || nextStep || root).focus({ preventScroll: true });
    }
  }

  function buttonWithShortcut(key) {
    const buttons = [...root.querySelectorAll("[aria-keyshortcuts]")];
    return buttons.find((button) => button.ariaKeyShortcuts === key.toLowerCase());
  }

  function onKey(event) {
    const { key, target } = event;
    if (target === slider || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcutButton = buttonWithShortcut(key);
    if (key in ARROW_STEPS) {
      const elements = choices();
      const index = (elements.indexOf(target) + ARROW_STEPS[key]) % elements.length;
      elements.at(index)?.focus();
    } else if ((key === "Enter" || key === " ") && target.dataset.act) {
      // Enter just after H is meant for the star, so it must not play what has the focus until then.
      if (!(isAwaitingHint && isChoice(target))) activate(target, event.repeat);
    } else if (shortcutButton) {
      activate(shortcutButton, event.repeat);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  // Listening

  root.addEventListener("click", (event) => activate(event.target.closest("[data-act]"), event.detail > 1));
  root.addEventListener("keydown", onKey);
  slider.addEventListener("input", () => {
    pendingSliderValue = Number(slider.value);
    send("go", { value: pendingSliderValue });
  });
  filePicker.addEventListener("change", async () => {
    const [file] = filePicker.files;
    if (file) {
      const bytes = await file.slice(0, MAX_UPLOAD_BYTES).arrayBuffer();
      send("load", { value: file.name }, [bytes]);
    }
    filePicker.value = "";
  });

  onModel("change:page", draw);
  // This listener outlasts the view, since a busy kernel may send a file long after it was asked for.
  model.on("msg:custom", (file) => {
    if (file.view === viewId) download(file);
  });
  draw();
  removed.addEventListener("abort", () => clearTimeout(tickTimer));
}

// Play the animations that Python has written into a region's pieces.
function animate(region) {
  for (const piece of region.querySelectorAll("[data-motion]")) {
    const { frames, duration } = JSON.parse(piece.dataset.motion);
    piece.animate(frames, { duration });
  }
}

function download({ name, text }) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text]));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), DOWNLOAD_LIFETIME_MS);
}
