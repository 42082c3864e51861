// The special actions of a band's model. The players roll on the table, and report one that worked.

import { get } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { button, select } from "/static/ui.js";
import { t } from "/static/words.js";

export async function openSpecials(evening, model) {
  const { revision } = evening.game;
  const specials = await get(`${evening.path}/specials?model=${model.number}`, evening.signal);
  if (revision !== evening.game.revision) return;
  const blocks = specials.map((special) => block(evening, model, special));
  evening.open(({ game }) => (game.revision === revision ? [model.name, ...blocks] : null));
}

function block(evening, model, { option, targets, aimed, has_critical }) {
  const details = h("div.stack");
  function choose({ target, odds, rolled, doubt }) {
    function report(critical) {
      const request = { do: "use", model: model.number, option, target, critical };
      if (aimed) return evening.place(t("Toward which spot?"), (to) => ({ ...request, to }));
      evening.close();
      return evening.send(request);
    }
    fill(details,
      h("p.muted", odds),
      doubt && h("p.notice", doubt),
      h("div.horde-line.horde-even",
        button(rolled ? t("It worked") : t("Use it"), () => report(false), { kind: "primary" }),
        has_critical && button(t("Critical"), () => report(true))));
  }
  choose(targets[0]);
  const options = targets.map((each) => [each, each.title]);
  return h("section.card.stack", targets.length > 1 ? select(options, targets[0], choose, { "aria-label": t("Target") }) : h("b", targets[0].title), details);
}
