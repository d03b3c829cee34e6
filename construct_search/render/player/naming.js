// Puts names where there is most room, as naming.py does for still pictures, with its figures.
const { naming } = guide;
const lastSpots = new Map(); // a name keeps its side unless another is clearly better
const LOYALTY = 0.7;

function spotsBeside(path, [halfWidth, halfHeight], gap) {
  const beside = ([x, y], turn) => [
    x + (halfWidth + gap) * Math.cos(turn),
    y + (halfHeight + gap) * Math.sin(turn),
  ];
  const count = naming.tries;
  if (path.length === 1)
    return range(count).map((k) => beside(path[0], TURN * (k / count - 1 / 4)));
  return range(count).flatMap((k) => {
    const share = naming.endShare + ((1 - 2 * naming.endShare) * k) / (count - 1);
    const n = Math.floor(share * (path.length - 2));
    return [1, -1].map((side) =>
      beside(path[n], heading(path[n], path[n + 1]) + (side * TURN) / 4),
    );
  });
}

function crowding([x, y], [halfWidth, halfHeight], obstacles, em) {
  let sum = 0;
  for (const obstacle of obstacles) {
    const across = Math.max(0, Math.abs(obstacle[0] - x) - halfWidth);
    if (across > em) continue;
    const clear = Math.hypot(across, Math.max(0, Math.abs(obstacle[1] - y) - halfHeight));
    if (clear < em) sum += obstacle[2] * (1 - clear / em) ** 4;
  }
  return sum;
}

// `named` maps each name to its object's path. The result maps it to its middle.
function namePlaces(named, paths, { width, height, em }) {
  const obstacles = paths.flatMap((path) =>
    path.map((place) => [...place, path.length === 1 ? naming.dotCost : 1]),
  );
  const places = new Map();
  for (const [name, path] of named) {
    if (!path.length) continue;
    const half = [naming.letterWidth * name.length, naming.capitalHeight].map((x) => (x * em) / 2);
    const spots = naming.gaps.flatMap((gap) => spotsBeside(path, half, gap * em));
    const isCut = ([x, y]) => Math.min(x, width - x) < half[0] || Math.min(y, height - y) < em / 2;
    const best = least(range(spots.length), (k) => {
      let cost = crowding(spots[k], half, obstacles, em) + naming.frameCost * isCut(spots[k]);
      cost += naming.strayingCost * (2 * k >= spots.length);
      return lastSpots.get(name) === k ? LOYALTY * cost : cost;
    });
    const [x, y] = spots[best];
    lastSpots.set(name, best);
    places.set(name, [x, y]);
    for (const side of [-1, 0, 1]) {
      for (const edge of [-1, 1]) {
        obstacles.push([x + side * half[0], y + edge * half[1], naming.nameCost]);
      }
    }
  }
  return places;
}
