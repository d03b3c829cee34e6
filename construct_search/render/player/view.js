// Fits the figure to the window. A view takes a place p to the pixel zoom * p + shift.
const TURN = 2 * Math.PI;
const NAMES_ACROSS = 36; // so many names, one above another, would span the frame's lesser side
const ARC_CORNERS = 24;
const FARTHEST = 8; // of the focus's radius: past this, not even a step's own points are shown

function frameNow() {
  const { width, height } = byId("figure").getBoundingClientRect();
  return { width, height, em: Math.max(guide.font, Math.min(width, height) / NAMES_ACROSS) };
}

const toPixel = ({ zoom, shift }, place) => place.map((x, k) => zoom * x + shift[k]);
const fromPixel = ({ zoom, shift }, pixel) => pixel.map((x, k) => (x - shift[k]) / zoom);

function around(center, radius, middle, half, count) {
  return range(count + 1).map((k) => polar(center, radius, middle + half * ((2 * k) / count - 1)));
}

// The centre, the radius, the heading of the middle, and half the angle.
function arcOf([, center, middle, end]) {
  const [along, across] = coordinates(end, center, middle);
  const half = Math.abs(Math.atan2(across, along));
  return [center, apart(center, middle), heading(center, middle), half];
}

// Places that must be in view for a piece to be.
function extremes(piece) {
  const [kind, ...places] = piece;
  if (kind === "arc") return around(...arcOf(piece), ARC_CORNERS);
  if (kind === "circle") return around(places[0], apart(...places), 0, TURN / 2, 4);
  return places.slice(0, { ray: 1, words: 1, line: 0 }[kind]);
}

function viewOf(places, { width, height, em }, margin = guide.margin * em) {
  const sides = [0, 1].map((k) => places.map((place) => place[k]));
  const [low, high] = [Math.min, Math.max].map((pick) =>
    sides.map((side) => side.reduce((a, b) => pick(a, b))),
  );
  const room = [width, height].map((length) => Math.max(length - 2 * margin, em));
  const zoom = 1 / (Math.max(...minus(high, low).map((size, k) => size / room[k])) || 1);
  const middle = between(low, high, 1 / 2);
  return { zoom, shift: [width / 2 - zoom * middle[0], height / 2 - zoom * middle[1]] };
}

// All that is nearby, the grips, and any other point that the scene uses.
function fittedView(figure, scene, frame) {
  const values = withEm(figure, 0);
  const [, center, rim] = shapeOf(guide.focus, values);
  const places = gripsIn(figure, scene).map((grip) => placeOf(grip.shown, values));
  for (const element of guide.elements.filter((some) => !some.looks.includes("compass"))) {
    const isPoint = element.pieces[0][0] === "point";
    const isUsed = isPoint && scene.start < scene.end && scene.mentioned.includes(element.name);
    const reach = apart(center, rim) * (isUsed ? FARTHEST : 1);
    for (const piece of exists(element, figure) ? element.pieces : []) {
      const own = extremes(shapeOf(piece, values));
      if (own.every((place) => apart(place, center) < reach)) places.push(...own);
    }
  }
  places.push(center);
  for (const { pieces } of guide.elements.filter((some) => some.step < 0)) {
    const [kind, a, b] = shapeOf(pieces[0], values);
    if (kind === "line") places.push(between(a, b, coordinates(center, a, b)[0]));
  }
  return viewOf(
    places.filter((place) => place.every(Number.isFinite)),
    frame,
  );
}

// The same view, drawn back just enough to show a place as well.
function widened(view, place, frame) {
  const { width, height, em } = frame;
  const corners = [
    [em, em],
    [width - em, height - em],
  ].map((pixel) => fromPixel(view, pixel));
  return viewOf([...corners, place], frame, em);
}
