// What battles are worth, for the offline file. The tests hold it to envs/pairing/rules/objectives.py.

const BATTLE = 20;
const HALVINGS = 40;

/** Abramowitz and Stegun's formula 7.1.26, which is right to 1.5e-7. */
function erf(x) {
  const u = 1 / (1 + 0.3275911 * Math.abs(x));
  const tail = u * (0.254829592 + u * (-0.284496736 + u * (1.421413741 + u * (-1.453152027 + u * 1.061405429))));
  return Math.sign(x) * (1 - tail * Math.exp(-x * x));
}

export function objectiveOf({ book, sheet, rules, players }) {
  const tables = [sheet.best, sheet.worst, sheet.score];
  const variances = sheet.spread.map((grid) => grid.map((line) => line.map((spread) => (spread ?? rules.spread) ** 2)));
  const usual = variances.flat(2).reduce((a, b) => a + b) / variances.flat(2).length;
  const gridOf = (scenario) => (variances.length > 1 ? scenario : 0);

  /** Our chance of reaching a total, less theirs. */
  function lead(total, expected, variance) {
    const scale = 1 / Math.sqrt(2 * Math.max(variance, 1e-12));
    return (erf((expected - total + 0.5) * scale) - erf((players * BATTLE - expected - total + 0.5) * scale)) / 2;
  }

  const winChance = (expected, variance) => (1 + lead(book.win_total, expected, variance)) / 2;
  const payoff = {
    points: (expected) => expected,
    win: winChance,
    standing: (expected, variance) => book.bands.reduce((sum, total) => sum + lead(total, expected, variance), 0),
    majority: (expected, variance, wins) => wins.reduce((sum, chance, count) => sum + (chance * (1 + Math.sign(2 * count - players))) / 2, 0),
  }[rules.objective];

  /** `wins` holds the chance of each number of battles won. */
  function withBattle(wins, score) {
    const chance = score / BATTLE;
    return [...wins, 0].map((before, count) => before * (1 - chance) + (wins[count - 1] ?? 0) * chance);
  }

  function chance(value, { expected, variance, hands }) {
    if (rules.is_chance) return value;
    const whole = variance + usual * hands[0].length;
    let [low, high] = hands[0].length ? [0, players * BATTLE] : [expected, expected];
    for (let step = 0; step < HALVINGS; step++) {
      const middle = (low + high) / 2;
      [low, high] = payoff(middle, whole) < value ? [middle, high] : [low, middle];
    }
    return winChance(high, whole);
  }

  return {
    payoff,
    chance,
    withBattle: rules.objective === "majority" ? withBattle : (wins) => wins,
    score: (scenario, us, them, table) => tables[table][gridOf(scenario)][us][them],
    variance: (scenario, us, them) => variances[gridOf(scenario)][us][them],
  };
}
