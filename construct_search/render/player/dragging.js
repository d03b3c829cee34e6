// Lets a mouse, a finger or the keyboard move the grips.
const GRIP = 0.58; // ems: the radius of a ring
const REACH = 2.2; // ems: how near a press must be, which is a fingertip's width on a phone
const CLEARANCE = 0.6; // ems: a grip stops this short of another, which would hide it
const KEY_STRIDE = 0.8; // ems
const HALVINGS = 8; // in search of how far a grip can go
const rings = new Map();

// A picked point's grip appears with its step.
function gripsIn(figure, scene) {
  const limit = Math.min(scene.end, figure.standing);
  const isShown = (grip) => grip.step < 0 || (grip.step < limit && hasDot(grip, scene, figure));
  return (guide.motion?.grips ?? []).filter(isShown);
}

function hasDot(grip, scene, figure) {
  return guide.elements.some((some) => some.name === grip.name && lookOf(some, scene, figure));
}

const pixelOf = (grip, view) => toPixel(view, placeOf(grip.shown, state.figure.values));

function placeRings(view, { em }) {
  const shown = gripsIn(state.figure, sceneNow());
  for (const [grip, ring] of rings) {
    const isShown = shown.includes(grip);
    ring.style.display = isShown ? "" : "none";
    const [cx, cy] = isShown ? pixelOf(grip, view) : [0, 0];
    Object.entries({ cx, cy, r: GRIP * em }).forEach(([name, x]) => ring.setAttribute(name, x));
  }
}

// Moves a grip to a place, or as far towards it as the problem allows.
function moveTowards(grip, place, clearance) {
  const before = state.figure.values;
  const from = placeOf(grip.shown, before);
  const others = gripsIn(state.figure, sceneNow()).filter((other) => other.step <= grip.step);
  const attempt = (share) => {
    const values = moved(before, grip, between(from, place, share));
    const gap = (some, other) => apart(placeOf(grip.shown, some), placeOf(other.shown, some));
    const covers = (other) => gap(values, other) < Math.min(clearance, gap(before, other));
    return values && !others.some(covers) ? values : null;
  };
  let [best, low, high] = [attempt(1), 0, 1];
  for (const _ of best ? [] : range(HALVINGS)) {
    const share = (low + high) / 2;
    const values = attempt(share);
    [best, low, high] = values ? [values, share, high] : [best, low, share];
  }
  if (best) state.figure = mended(best, grip);
}

// The pointer keeps the view that it began in, and the picture draws back when it leaves the frame.
function startDrag(event) {
  const [svg, frame, view] = [byId("figure"), frameNow(), state.view];
  const { left, top } = svg.getBoundingClientRect();
  const pointer = ({ clientX, clientY }) => [clientX - left, clientY - top];
  const distance = (grip) => apart(pixelOf(grip, view), pointer(event));
  const grip = least(gripsIn(state.figure, sceneNow()), distance);
  if (!grip || distance(grip) > REACH * frame.em || !event.isPrimary) return;
  event.preventDefault(); // so that the grip doesn't take the arrow keys
  cancelAnimationFrame(glide);
  const offset = minus(pointer(event), pixelOf(grip, view));
  svg.setPointerCapture(event.pointerId);
  svg.onpointermove = (next) => {
    if (next.pointerId !== event.pointerId) return;
    const place = fromPixel(view, minus(pointer(next), offset));
    moveTowards(grip, place, (CLEARANCE * frame.em) / view.zoom);
    redraw(widened(view, placeOf(grip.shown, state.figure.values), frame));
  };
  svg.onlostpointercapture = () => {
    svg.onpointermove = null;
    refit();
  };
}

function nudge(grip, event) {
  if (event.key === "Escape") event.target.blur();
  const quarters = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"].indexOf(event.key);
  if (quarters < 0 || event.altKey) return;
  event.preventDefault();
  const em = frameNow().em / state.view.zoom;
  const place = polar(
    placeOf(grip.shown, state.figure.values),
    KEY_STRIDE * em,
    (quarters * TURN) / 4,
  );
  moveTowards(grip, place, CLEARANCE * em);
  refit();
}

function allowDragging() {
  for (const grip of guide.motion.grips) {
    const label = `${grip.name}, which the arrow keys move`;
    const ring = svgElement("circle", { tabindex: 0, role: "application", "aria-label": label });
    ring.dataset.name = grip.name;
    ring.onkeydown = (event) => nudge(grip, event);
    rings.set(grip, byId("grips").appendChild(ring));
  }
  byId("figure").classList.add("draggable");
  byId("figure").onpointerdown = startDrag;
  byId("reset").hidden = false;
  byId("reset").onclick = () => {
    state.figure = judged(usualValues.slice());
    refit();
  };
}
