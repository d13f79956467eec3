// Shows what Python drew, and sends back clicks and keys. It knows no rule of either game.

const FRAME = `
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
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const UPLOAD_LIMIT = 8_000_001; // A byte more than Python accepts, so that it can say so.

function render({ model, el, onModel, removed }) {
  const root = document.createElement("div");
  root.className = "simlib-board";
  root.innerHTML = FRAME;
  root.tabIndex = 0;
  root.role = "group";
  el.append(root);
  const [slider, picker] = root.querySelectorAll("input");
  const stage = root.querySelector("[data-region=stage]");
  const shown = {};
  const view = Math.random().toString(36); // A board may be shown twice, or in two tabs.
  let timer;
  let wanted = null; // Where the slider was put, until Python has got there.
  let awaitingHint = false;
  let version;

  const places = () => [...stage.querySelectorAll(".lit")].sort((a, b) => a.dataset.order - b.dataset.order);
  const lit = () => [...places(), ...root.querySelectorAll(".answer:not([aria-disabled])")];
  const isChoice = (element) => stage.contains(element) || element.matches(".answer");
  const send = (act, more, buffers) => model.send({ act, view, ...more }, undefined, buffers);
  const sendOnce = (act) => send(act, { version: model.get("page").version });

  function draw() {
    const page = model.get("page");
    if (!page?.regions) return; // The first page can arrive after the view is made.
    const focused = root.contains(document.activeElement) && document.activeElement;
    const onStage = focused && (focused === root || isChoice(focused));
    for (const [name, markup] of Object.entries(page.regions)) {
      if (shown[name] === markup) continue;
      const region = root.querySelector(`[data-region=${name}]`);
      region.innerHTML = shown[name] = markup;
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) animate(region);
    }
    root.ariaLabel = page.label;
    root.classList.toggle("editing", Boolean(page.editing));
    slider.parentNode.hidden = !page.length;
    slider.previousElementSibling.textContent = page.counted;
    slider.max = page.length;
    if (wanted === page.played || document.activeElement !== slider) wanted = null;
    if (wanted === null && !slider.matches(":active")) slider.value = page.played;
    slider.nextElementSibling.textContent = `${page.played} of ${page.length}`;
    const isNew = page.version !== version;
    if (page.focus !== "lit" || isNew || root.querySelector(".why")) awaitingHint = page.focus === "none";
    version = page.version;
    const star = page.focus === "star" && root.querySelector(".best");
    if (focused && star) star.focus({ preventScroll: true });
    else if (focused && (focused === root || !focused.isConnected)) refocus(focused, onStage, page.editing);
    // On a narrow page the answers are below the picture.
    const question = root.querySelector("[data-region=question]:has(.answer:not([aria-disabled]))");
    if (focused && isNew) question?.scrollIntoView({ block: "nearest" });
    clearTimeout(timer);
    if (page.pause != null) timer = setTimeout(() => sendOnce("tick"), page.pause);
  }

  function refocus(was, onStage, editing) {
    const same = (editing || !onStage) && root.querySelector(`[data-act="${was.dataset.act}"]`);
    // Never New game, or one Enter too many would start it.
    const next = root.querySelector(".best") || lit()[0] || root.querySelector("[data-region=choices] .next");
    (same || next || root).focus({ preventScroll: true });
  }

  function activate(target, repeated) {
    if (!target || target.ariaDisabled) return;
    const act = target.dataset.act;
    awaitingHint ||= act === "hint";
    if (act === "load") picker.click();
    else if (target.closest("[data-region=buttons]")) send(act);
    else if (!repeated) sendOnce(act); // What could play a move counts once, and only on this position.
  }

  root.addEventListener("click", (event) => activate(event.target.closest("[data-act]"), event.detail > 1));
  root.addEventListener("keydown", (event) => {
    if (event.target === slider || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = [...root.querySelectorAll("[aria-keyshortcuts]")].find(
      (button) => button.ariaKeyShortcuts === event.key.toLowerCase(),
    );
    if (event.key in STEPS) {
      const all = lit();
      all.at((all.indexOf(event.target) + STEPS[event.key]) % all.length)?.focus();
    } else if ((event.key === "Enter" || event.key === " ") && event.target.dataset.act) {
      // Enter just after H is meant for the star, so it must not play what has the focus until then.
      if (!(awaitingHint && isChoice(event.target))) activate(event.target, event.repeat);
    } else if (shortcut) {
      activate(shortcut, event.repeat);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  slider.addEventListener("input", () => send("go", { value: (wanted = Number(slider.value)) }));
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (file) send("load", { value: file.name }, [await file.slice(0, UPLOAD_LIMIT).arrayBuffer()]);
    picker.value = "";
  });

  onModel("change:page", draw);
  // This listener outlasts the view, since a busy kernel may send a file long after it was asked for.
  model.on("msg:custom", (file) => file.view === view && download(file));
  draw();
  removed.addEventListener("abort", () => clearTimeout(timer));
}

function animate(region) {
  for (const piece of region.querySelectorAll("[data-motion]")) {
    const { frames, duration } = JSON.parse(piece.dataset.motion);
    piece.animate(frames, { duration });
  }
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
