// Paints a scene of a figure, in pixels.

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

// Every row of the drawing, with names `em` high in the figure's own lengths.
function withEm(figure, em) {
  const values = figure.values.slice();
  values[guide.em] = em;
  return evaluate(values);
}

const isGoal = (element) => element.looks[0] === "unreached";
const exists = (element, figure) =>
  isGoal(element) ? figure.hasGoal : element.step < figure.standing;

// As Scene.look_of decides, but nothing counts as reached where the steps fail.
function lookOf(element, scene, figure) {
  const look = element.looks[(element.step < scene.end) + (element.step < scene.start)];
  if (!exists(element, figure) || (look === "compass" && scene.moves.length)) return "";
  if (figure.fault && look === "mark" && element.step >= 0) return "";
  if (figure.fault && isGoal(element)) return "unreached";
  if (figure.fault && look === "answer") return "helper";
  const isOld = look === "helper" && element.step < scene.since;
  return (!isOld && look) || (scene.mentioned.includes(element.name) ? "helper" : "");
}

// The ends of the part of a straight piece that may be in view.
function clipped([kind, a, b], { width, height }) {
  const [middle] = coordinates([width / 2, height / 2], a, b);
  const reach = Math.hypot(width, height) / 2 / apart(a, b);
  const [low, high] = [kind === "line" ? -Infinity : 0, kind === "segment" ? 1 : Infinity];
  return [middle - reach, middle + reach].map((share) => between(a, b, clamp(share, low, high)));
}

// Evenly spaced places on the part of a piece that is in view.
function samplesOf(piece, frame) {
  const [kind, a, b] = piece;
  const { width, height, em } = frame;
  const countFor = (length) =>
    1 + Math.floor(Math.min(length, 2 * (width + height)) / (naming.spacing * em));
  let path = [a];
  if (isStraight(kind)) {
    const ends = clipped(piece, frame);
    const count = countFor(apart(...ends));
    path = range(count + 1).map((k) => between(...ends, k / count));
  } else if (kind === "words") {
    path = [-1, -1 / 2, 0, 1 / 2, 1].map((reach) => polar(a, reach * em, heading(a, b)));
  } else if (kind !== "point") {
    const arc = kind === "arc" ? arcOf(piece) : [a, apart(a, b), 0, TURN / 2];
    path = around(...arc, countFor(2 * arc[1] * arc[3]));
  }
  return path.filter(([x, y]) => x > 0 && y > 0 && x < width && y < height);
}

function textOf(textContent, [x, y], fill, { em }, turn = 0) {
  const size = { "font-size": em, "stroke-width": guide.halo * em };
  const transform = `rotate(${(360 * turn) / TURN} ${x} ${y})`;
  const text = svgElement("text", { x, y: y + guide.baseline * em, fill, transform, ...size });
  return Object.assign(text, { textContent });
}

function markOf(piece, { colour, width, dashed }, frame, text) {
  const [kind, a, b] = piece;
  if (kind === "words") return textOf(text, a, colour, frame, heading(a, b));
  const scale = frame.em / guide.font;
  const circle = { cx: a[0], cy: a[1] };
  if (kind === "point") {
    return svgElement("circle", { ...circle, r: (guide.dot + width) * scale, fill: colour });
  }
  const stroke = { stroke: colour, "stroke-width": width * scale };
  if (dashed) stroke["stroke-dasharray"] = guide.dash * width * scale;
  if (kind === "circle") return svgElement("circle", { ...circle, r: apart(a, b), ...stroke });
  const path = kind === "arc" ? around(...arcOf(piece), 2 * ARC_CORNERS) : clipped(piece, frame);
  return svgElement("polyline", { points: path.join(" "), ...stroke });
}

function labelsOf(drawn, scene, frame) {
  const solid = drawn.filter(({ element }) => !element.looks.includes("compass"));
  const paths = new Map(
    solid.map(({ element, pieces }) => [element, pieces.map((piece) => samplesOf(piece, frame))]),
  );
  // Names that are always shown get their places first, so that they stay put between scenes.
  const rank = ({ element, pieces }) => 2 * !element.is_always_named + (pieces[0][0] !== "point");
  const named = solid
    .filter(({ element }) => element.is_always_named || scene.mentioned.includes(element.name))
    .sort((one, other) => rank(one) - rank(other));
  const own = named.map(({ element }) => [element.name, paths.get(element)[0]]);
  const places = namePlaces(own, [...paths.values()].flat(), frame);
  return named.flatMap(({ element: { name }, look }) => {
    if (!look || !places.has(name)) return [];
    return textOf(name, places.get(name), guide.looks[look].ink, frame);
  });
}

function paint(figure, scene, view, frame) {
  const values = withEm(figure, frame.em / view.zoom);
  const inPixels = (piece) => {
    const [kind, ...places] = shapeOf(piece, values);
    return [kind, ...places.map((place) => toPixel(view, place))];
  };
  const isFinite = ([, ...places]) => places.flat().every(Number.isFinite);
  const drawn = guide.elements
    .filter((element) => exists(element, figure))
    .map((element) => {
      return {
        element,
        look: lookOf(element, scene, figure),
        pieces: element.pieces.map(inPixels),
      };
    })
    .filter(({ pieces }) => pieces.every(isFinite));
  const [curves, dots] = [[], []];
  for (const [key, look] of Object.entries(guide.looks)) {
    for (const { element, pieces } of drawn.filter((some) => some.look === key)) {
      for (const piece of pieces) {
        const mark = markOf(piece, look, frame, element.text);
        Object.assign(mark.dataset, { look: key, name: element.name });
        (["point", "words"].includes(piece[0]) ? dots : curves).push(mark);
      }
    }
  }
  byId("marks").replaceChildren(...curves, ...dots, ...labelsOf(drawn, scene, frame));
}
