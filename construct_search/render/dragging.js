// Moves the marks of the pictures when a free point is dragged. motion.py wrote the formulas.
const motion = JSON.parse(document.getElementById("motion").textContent);
const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};
const FAR = 2000; // pixels: past the edge of any picture
const HIT = 1e-4;

function evaluated(rows) {
  const values = [];
  for (const row of rows) {
    const [name, a, b] = Array.isArray(row) ? row : [];
    values.push(name ? (ARITHMETIC[name] ?? Math[name])(values[a], values[b]) : row);
  }
  return values;
}

const hold = (conditions, values) => conditions.every((row) => values[row] > 0);
const apart = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
const between = (p, q, share) => p.map((start, k) => start + share * (q[k] - start));
const polar = (p, reach, turn) => [p[0] + reach * Math.cos(turn), p[1] + reach * Math.sin(turn)];
const isStraight = (kind) => kind !== "point" && kind !== "circle";
const shapeOf = ({ kind, rows }, values) => [kind, ...rows.map((xy) => xy.map((k) => values[k]))];

function offLine([, a, b], p) {
  return Math.abs((p[0] - a[0]) * (b[1] - a[1]) - (p[1] - a[1]) * (b[0] - a[0])) / apart(a, b);
}

// Where a place goes if it keeps to an object that has moved, turned and stretched.
function carried(p, [kind, a, b], [, newA, newB]) {
  const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
  let [stretch, turn] = [kind === "circle" ? newB[0] / b[0] : 1, heading(a, p)];
  if (isStraight(kind)) {
    stretch = apart(newA, newB) / apart(a, b);
    turn += heading(newA, newB) - heading(a, b);
  }
  return polar(newA, stretch * apart(a, p), turn);
}

function pathOf([kind, a, b]) {
  const far = FAR / apart(a, b);
  return [between(a, b, kind === "line" ? -far : 0), between(a, b, kind === "segment" ? 1 : far)];
}

function covers(have, [kind, a, b]) {
  if (isStraight(kind)) return isStraight(have[0]) && offLine(have, a) + offLine(have, b) < HIT;
  return have[0] === kind && apart(have[1], a) + (b ? apart(have[2], b) : 0) < HIT;
}

const usual = evaluated(motion.rows);
let values = usual;

function place(mark, shape, usualShape) {
  const set = (names, numbers) => names.forEach((name, k) => mark.setAttribute(name, numbers[k]));
  if (mark.tagName === "polyline") mark.setAttribute("points", pathOf(shape).join(" "));
  if (mark.tagName === "circle") set(["cx", "cy"], shape[1]);
  if (mark.tagName === "circle" && shape[0] === "circle") set(["r"], shape[2]);
  if (mark.tagName === "text") {
    mark.usual ??= ["x", "y"].map((name) => Number(mark.getAttribute(name)));
    set(["x", "y"], carried(mark.usual, usualShape, shape));
  }
}

function follow() {
  const broken = motion.objects.findIndex(({ conditions }) => !hold(conditions, values));
  const standing = broken < 0 ? motion.objects : motion.objects.slice(0, broken);
  const shapes = standing.map((object) => shapeOf(object, values));
  const isMet = (want) => shapes.some((have) => covers(have, shapeOf(want, values)));
  const reached = motion.goals.find((goal) => goal.every(isMet));
  const goal = reached ?? motion.goals[0];
  for (const mark of document.querySelectorAll("figure:not([hidden]) [data-key]")) {
    const [list, k] = mark.dataset.key.split(" ");
    const object = (list === "goal" ? goal : standing)[k];
    mark.style.display = object ? "" : "none";
    if (object) place(mark, shapeOf(object, values), shapeOf(object, usual));
  }
  motion.grips.forEach(({ shown, ring, key }) => {
    const dot = document.querySelector(`figure:not([hidden]) circle[data-key="${key}"]`);
    ring.style.display = key ? (dot?.style.display ?? "none") : "";
    ring.setAttribute("cx", values[shown[0]]);
    ring.setAttribute("cy", values[shown[1]]);
  });
  const culprit = motion.objects[broken]?.name;
  const failure = culprit ? `${culprit} can't be made` : "the goal is missed";
  const notice = reached && broken < 0 ? "" : `In this figure ${failure}.`;
  document.getElementById("notice").textContent = notice;
}

function drag(dragged, to) {
  const rows = [...motion.rows];
  const put = ({ held }, at) => held.forEach((row, k) => (rows[row] = at[k]));
  const whereIs = ({ shown }, values) => shown.map((row) => values[row]);
  put(dragged, [to.x, to.y]);
  let moved = evaluated(rows);
  for (const grip of motion.grips.filter((grip) => grip.host && grip !== dragged)) {
    const hosts = [values, moved].map((some) => shapeOf(grip.host, some));
    const at = carried(whereIs(grip, values), ...hosts);
    if (at.every(Number.isFinite)) put(grip, at);
    moved = evaluated(rows);
  }
  if (!hold(motion.conditions, moved)) return;
  [motion.rows, values] = [rows, moved];
  follow();
}

const layer = document.getElementById("grips");
for (const grip of motion.grips) {
  grip.ring = layer.appendChild(document.createElementNS(layer.namespaceURI, "circle"));
  grip.ring.setAttribute("r", 10);
  grip.ring.onpointerdown = (event) => grip.ring.setPointerCapture(event.pointerId);
  grip.ring.onpointermove = (event) => {
    if (!grip.ring.hasPointerCapture(event.pointerId)) return;
    const at = new DOMPoint(event.clientX, event.clientY);
    drag(grip, at.matrixTransform(layer.getScreenCTM().inverse()));
  };
}
document.getElementById("hint").hidden = false;
document.addEventListener("shown", follow);
follow();
