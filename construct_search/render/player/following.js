// Works out the figure after a move. It has no rule of its own for any crossing: those are in the
// formulas. It only tries the choices that the steps leave open, until the steps work.
const { motion } = guide;
const WORK = 3e6; // rows to evaluate, at most, in one search
const MOST_TRIES = 900;
const ENOUGH = 15; // places that work, of which the most central is taken
const NEWTON_SWEEPS = 200;
const NUDGE = 1e-7; // for a derivative, in a grip's own coordinates
const RELUCTANCE = 1e-4; // of the dragged grip, to give way to a relation among the givens

const isNil = (x) => Math.abs(x) < motion.hit;
const meets = ({ equalities, margins }, values, slack = 0) =>
  equalities.every((row) => isNil(values[row])) && margins.every((row) => values[row] > -slack);

function covers([have, a, b], [want, ...places]) {
  const isOn = (place) => isNil(coordinates(place, a, b)[1] * apart(a, b));
  if (isStraight(want)) return isStraight(have) && places.every(isOn);
  return have === want && places.every((place, k) => isNil(apart(place, [a, b][k])));
}

// How many steps stand, which of the goals they reach, and in words what is wrong, if anything.
function verdict(values) {
  const fails = ({ margins }) => !margins.every((row) => values[row] > 0);
  const broken = motion.steps.findIndex(fails);
  if (broken >= 0) return { standing: broken, fault: motion.steps[broken].fault };
  const standing = motion.steps.length;
  if (!meets(motion.conditions, values, motion.hit)) {
    return { standing, fault: "the steps don't meet the conditions" };
  }
  const shapes = motion.objects.map((object) => shapeOf(object, values));
  const isMet = (want) => shapes.some((have) => covers(have, shapeOf(want, values)));
  const goal = motion.goals.find((objects) => objects.every(isMet));
  return { standing, goal, fault: goal ? "" : "the steps miss the goal" };
}

// A figure, ready to be drawn.
function judged(values) {
  evaluate(values);
  if (!motion) return { values, standing: Infinity, hasGoal: true, fault: "" };
  const { standing, fault, goal = motion.goals[0] } = verdict(values);
  goal.forEach(([, ...places], k) =>
    places.forEach((rows, n) => {
      const isRadius = motion.goal[k][0] === "circle" && n === 1;
      const slots = motion.goal[k][n + 1].slice(0, isRadius ? 1 : 2);
      assign(values, slots, placeOf(rows, values));
    }),
  );
  const hasGoal = !fault || !motion.hasUnknowns; // only the steps can find an unknown
  return { values, standing, hasGoal, fault: fault && `In this figure ${fault}.` };
}

// Newton's method, one equality at a time, for the relations that the givens are said to keep.
function restoreRelations(values, dragged) {
  const { equalities, rows } = motion.givens;
  const givens = motion.grips.filter((grip) => grip.step < 0);
  const free = givens.flatMap((grip) => grip.held);
  const weights = free.map((row) => (dragged.held.includes(row) ? RELUCTANCE : 1));
  const isExact = () => equalities.every((row) => Math.abs(values[row]) < motion.hit * NUDGE);
  for (let sweep = 0; sweep < NEWTON_SWEEPS && !isExact(); sweep++) {
    for (const equality of equalities) {
      const miss = values[equality];
      const slopes = free.map((row) => {
        const nudged = values.slice(0, rows);
        nudged[row] += NUDGE;
        return (evaluate(nudged)[equality] - miss) / NUDGE;
      });
      const steepness = slopes.reduce((sum, slope, k) => sum + weights[k] * slope ** 2, 0);
      free.forEach((row, k) => (values[row] -= (miss * weights[k] * slopes[k]) / (steepness || 1)));
      evaluate(values, rows);
    }
  }
}

// The values with one grip elsewhere, or null where the problem itself would cease to exist.
function moved(before, grip, place) {
  const values = before.slice();
  const put = (at) => {
    assign(values, grip.held, coordinates(at, placeOf(grip.a, values), placeOf(grip.b, values)));
    evaluate(values, motion.rows);
  };
  put(place);
  put(placeOf(grip.shown, values)); // a point on a curve is held where it shows
  if (grip.step < 0) restoreRelations(values, grip);
  return meets(motion.givens, values, motion.hit) ? evaluate(values, motion.rows) : null;
}

// The same evenly spread numbers from 0 to 1 in every search, so that nothing flickers.
const spread = (trial, axis) => (1 / 2 + trial * Math.cbrt(2 + 1.3 * axis)) % 1;

// Anywhere that a point may be picked, in its own coordinates; near ends and far out as well.
function somewhere({ host }, u, v) {
  const odds = u / (1 - u);
  if (host === "circle") return polar([0, 0], 1, TURN * u);
  if (host === "plane") return polar([0, 0], Math.sqrt(odds), TURN * v);
  return [
    { segment: (1 - Math.cos(Math.PI * u)) / 2, ray: odds, line: (odds - 1 / odds) / 4 }[host],
    0,
  ];
}

function working(values, picks, switches, tries) {
  const found = [];
  for (let trial = 1; trial <= tries && found.length < (picks.length ? ENOUGH : 1); trial++) {
    const tried = values.slice();
    picks.forEach((pick, k) => {
      assign(tried, pick.held, somewhere(pick, spread(trial, 2 * k), spread(trial, 2 * k + 1)));
    });
    switches.forEach((row, k) => {
      const isCounted = !picks.length && 2 ** switches.length <= tries;
      const flips = isCounted ? (trial >> k) & 1 : spread(trial, 2 * picks.length + k) < 1 / 2;
      tried[row] *= flips ? -1 : 1;
    });
    if (!verdict(evaluate(tried, motion.rows)).fault) found.push(tried);
  }
  const gap = (one, other) =>
    picks.reduce((sum, { held }) => sum + apart(placeOf(held, one), placeOf(held, other)), 0);
  return least(found, (one) => found.reduce((sum, other) => sum + gap(one, other), 0));
}

// Where the steps fail, it changes as few of their open choices as will make them work.
function mended(values, dragged) {
  const figure = judged(values);
  const picks = motion.grips.filter((grip) => grip.step > dragged.step);
  const { switches } = motion;
  const sets = [...picks.map((pick) => [pick]), ...(picks.length > 1 ? [picks] : [])];
  const budget = clamp(Math.round(WORK / motion.rows), ENOUGH, MOST_TRIES);
  const searches = switches.length ? [[[], Math.min(budget, 2 ** switches.length)]] : [];
  for (const some of sets)
    searches.push([some, some.length === picks.length ? budget : budget / sets.length]);
  for (const [some, tries] of figure.fault ? searches : []) {
    const better = working(values, some, switches, tries);
    if (better) return judged(better);
  }
  return figure;
}
