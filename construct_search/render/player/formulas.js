// Evaluates the formulas that Python traced. A place is [x, y], and a shape is [kind, ...places].
const byId = (id) => document.getElementById(id);
const guide = JSON.parse(byId("guide").textContent);

const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};
const usualValues = Float64Array.from(guide.rows, (row) => (Array.isArray(row) ? 0 : row));
const program = guide.rows.flatMap((row, place) => {
  if (!Array.isArray(row)) return [];
  const [name, a, b = a] = row;
  return { place, a, b, operation: ARITHMETIC[name] ?? Math[name] };
});

// Brings the first `count` rows up to date with the variables among them.
function evaluate(values, count = values.length) {
  for (const { place, a, b, operation } of program) {
    if (place >= count) break;
    values[place] = operation(values[a], values[b]);
  }
  return values;
}

const placeOf = (rows, values) => rows.map((row) => values[row]);
const assign = (values, rows, place) => rows.forEach((row, k) => (values[row] = place[k]));

const minus = (p, q) => [p[0] - q[0], p[1] - q[1]];
const apart = (p, q) => Math.hypot(...minus(p, q));
const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
const between = (p, q, share) => p.map((start, k) => start + share * (q[k] - start));
const polar = (p, reach, turn) => [p[0] + reach * Math.cos(turn), p[1] + reach * Math.sin(turn)];
const clamp = (x, low, high) => Math.max(low, Math.min(high, x));
const range = (count) => Array.from({ length: count }, (_, k) => k);
const isStraight = (kind) => ["segment", "ray", "line"].includes(kind);

// Where the foot of p lies on the line through a and b, with a at 0 and b at 1; and how far off.
function coordinates(p, a, b) {
  const [[x, y], [u, v]] = [minus(p, a), minus(b, a)];
  return [x * u + y * v, y * u - x * v].map((product) => product / (u * u + v * v));
}

// A circle's rows are its centre and its radius, and its shape has a point on it instead.
function shapeOf([kind, ...rows], values) {
  const places = rows.map((xy) => placeOf(xy, values));
  return kind === "circle"
    ? [kind, places[0], polar(places[0], places[1][0], 0)]
    : [kind, ...places];
}

function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}
