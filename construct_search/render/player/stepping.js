// What is on show, and the buttons and keys that step through it.
const GLIDE = 200; // milliseconds for the view to settle

const state = { figure: judged(usualValues.slice()), scenes: guide.parts, shown: 0, view: null };
const sceneNow = () => state.scenes[state.shown];
let glide = null;

// Only a change is written, since a screen reader reads out each writing.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function redraw(view) {
  const frame = frameNow();
  state.view = view;
  paint(state.figure, sceneNow(), view, frame);
  placeRings(view, frame);
  const { fault } = state.figure;
  const isUntrue = fault && state.shown === state.scenes.length - 1;
  say("notice", fault);
  say("caption", isUntrue ? "The steps don't reach the goal in this figure." : sceneNow().caption);
  say("reason", fault ? "" : sceneNow().reason);
}

function refit(isGradual = true) {
  cancelAnimationFrame(glide);
  const [from, to] = [state.view, fittedView(state.figure, sceneNow(), frameNow())];
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!isGradual || isStill || JSON.stringify(from) === JSON.stringify(to)) return redraw(to);
  const start = performance.now();
  const advance = () => {
    const share = (performance.now() - start) / GLIDE;
    if (share >= 1) return redraw(to);
    const zoom = from.zoom + share * (to.zoom - from.zoom);
    redraw({ zoom, shift: between(from.shift, to.shift, share) });
    glide = requestAnimationFrame(advance);
  };
  advance();
}

function show(wanted) {
  const last = state.scenes.length - 1;
  state.shown = clamp(wanted, 0, last);
  const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
  byId("moves").replaceChildren(...sceneNow().moves.map(paragraph));
  byId("words").scrollTop = 0;
  byId("hint").hidden = !guide.motion || ![0, last].includes(state.shown);
  byId("back").disabled = state.shown === 0;
  byId("next").disabled = state.shown === last;
  const ends = { 0: "The problem", [last]: "Finished" };
  byId("count").textContent = ends[state.shown] ?? `Step ${state.shown} of ${last - 1}`;
  refit(Boolean(state.view));
}

// The checkbox is the authority, since a browser sets it by itself after Back.
function followCheckbox() {
  const scenes = byId("open").checked ? guide.moves : guide.parts;
  if (scenes === state.scenes) return;
  const { part } = sceneNow();
  state.scenes = scenes;
  show(scenes.findIndex((scene) => scene.part === part));
}

function onKey(event) {
  const back = { ArrowLeft: -1, PageUp: -1, Home: -Infinity };
  const step = { ...back, ArrowRight: 1, PageDown: 1, End: Infinity }[event.key];
  if (!step || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(state.shown + step);
}

byId("back").onclick = () => show(state.shown - 1);
byId("next").onclick = () => show(state.shown + 1);
byId("choice").hidden = guide.parts.length === guide.moves.length;
byId("open").onchange = followCheckbox;
addEventListener("pageshow", () => setTimeout(followCheckbox));
addEventListener("keydown", onKey);
if (guide.motion) allowDragging();
show(0);
new ResizeObserver(() => refit(false)).observe(byId("figure").parentNode);
