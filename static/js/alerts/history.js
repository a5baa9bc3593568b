// Fetches a rule's chart once its page is shown.
import { find } from "../dom.js";
import { fetchFragment, problemNotice } from "../search/fragments.js";

const waiting = find(document, "#rule-chart", HTMLElement);
fetchFragment(waiting.dataset.source ?? "", "#rule-chart", {}).then(
  (chart) => waiting.replaceWith(chart),
  (error) => waiting.replaceChildren(problemNotice(error)),
);
