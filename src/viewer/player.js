/* exported data, stage, reasons, el, colour, surface, legend, startPlayer */
"use strict";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const [title, data] = JSON.parse(byId("payload").textContent ?? "");
const stage = byId("stage");
const reasons = byId("reasons");
document.title = byId("title").textContent = title;

/**
 * Makes an element. Strings become text, never markup.
 * @param {string} kind a tag, with any classes after dots
 * @param {(Node | string)[]} children
 */
function el(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children);
  return element;
}

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * A colour of the style sheet, as the current theme has it.
 * @param {string} name
 */
function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(el("span"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name) ?? "";
}

/**
 * Clears `canvas` for a drawing of `columns` by `rows` units of `unit` pixels, sharp on any screen.
 * @param {HTMLElement} element
 * @param {number} columns
 * @param {number} rows
 * @param {number} unit
 */
function surface(element, columns, rows, unit) {
  const canvas = /** @type {HTMLCanvasElement} */ (element);
  const scale = Math.max(1, Math.round(unit * devicePixelRatio));
  canvas.width = columns * scale;
  canvas.height = rows * scale;
  canvas.style.width = `${columns * unit}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return pen;
}

/**
 * A key to a drawing. Each entry draws its sample in a square of one unit.
 * @param {[string, (pen: CanvasRenderingContext2D) => void][]} entries
 */
function legend(entries) {
  const keys = entries.map(([name, draw]) => {
    const sample = el("canvas");
    draw(surface(sample, 1, 1, 26));
    return el("span", sample, name);
  });
  return el("div.legend", ...keys);
}

/**
 * Runs the page. `draw` is called with each step to show, and again when the size or theme changes.
 * @param {number} steps
 * @param {(step: number) => void} draw
 * @returns {(step?: number) => void} shows a step, or the same one afresh
 */
function startPlayer(steps, draw) {
  const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  let [step, timer, linking] = [0, 0, 0];

  const show = (wanted = step) => {
    step = Math.max(0, Math.min(steps - 1, wanted));
    timeline.value = String(step);
    byId("position").textContent = `step ${step} of ${steps - 1}`;
    byId("position").setAttribute("href", `#step=${step}`);
    draw(step);
    // Browsers limit how often the address may change.
    clearTimeout(linking);
    linking = setTimeout(() => steps > 1 && history.replaceState(null, "", `#step=${step}`), 200);
  };
  /** @param {boolean} playing */
  const setPlaying = (playing) => {
    clearInterval(timer);
    const advance = () => (step < steps - 1 ? show(step + 1) : setPlaying(false));
    timer = playing ? setInterval(advance, 1000 / Number(speed.value)) : 0;
    byId("play").textContent = playing ? "Pause" : "Play";
  };
  const toggle = () => {
    if (step === steps - 1) show(0);
    setPlaying(!timer);
  };
  /** @param {number} wanted */
  const jump = (wanted) => {
    setPlaying(false);
    show(wanted);
  };
  const followLink = () => jump(Number(/step=(\d+)/.exec(location.hash)?.[1] ?? 0));
  const repaint = () => {
    colours.clear();
    show();
  };

  byId("controls").hidden = steps < 2;
  timeline.max = String(steps - 1);
  timeline.oninput = () => jump(Number(timeline.value));
  speed.onchange = () => setPlaying(timer !== 0);
  byId("play").onclick = toggle;
  byId("back").onclick = () => jump(step - 1);
  byId("forward").onclick = () => jump(step + 1);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  byId("theme").onclick = () => {
    const style = document.documentElement.style;
    style.colorScheme = (style.colorScheme ? style.colorScheme === "dark" : dark.matches) ? "light" : "dark";
    repaint();
  };
  dark.onchange = window.onresize = repaint;
  window.onhashchange = followLink;
  document.onkeydown = (event) => {
    const stride = event.shiftKey ? 10 : 1;
    const wanted = { ArrowLeft: step - stride, ArrowRight: step + stride, Home: 0, End: steps }[event.key];
    const toggles = event.key === " " && !(event.target instanceof HTMLButtonElement);
    if (event.altKey || event.ctrlKey || event.metaKey || event.target === speed) return;
    if (wanted !== undefined) jump(wanted);
    if (toggles) toggle();
    if (wanted !== undefined || toggles) event.preventDefault();
  };
  followLink();
  return show;
}
