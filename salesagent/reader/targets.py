"""Questions that set revenue against its target: "did we hit target?", "regions below target"."""

from salesagent.reader.items import PICKERS, VERBS, Item, Kind, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Operator, Threshold

_REACHING = {"hit", "reach", "reached", "achieve", "achieved"}
_FARING = {"doing", "tracking", "perform", "performed", "performing", "performance", "fare", "fared"}


class Targets(Rules):
    def read(self) -> None:
        """After the metrics."""
        sentence, draft, target = self.sentence, self.draft, self.vocabulary.metric("target")
        item = next((item for item in sentence.items if item.kind is Kind.METRIC and item.value == target), None)
        if not item:
            return
        others = [options for options in draft.metrics if options != target]
        versus, over = sentence.before(item, Kind.VERSUS), sentence.before(item, Kind.OVER)
        reaches = bool(sentence.fillers & _REACHING or sentence.before(item, *VERBS) or item.lead[-1:] == ["on"])
        if not (versus or over or reaches or sentence.fillers & _FARING):
            return
        actual = others[0] if others else self.vocabulary.metric("revenue")
        if len(others) > 1 or len(actual) != 1 or not self.vocabulary.is_money(actual[0]):
            if over or reaches or not others:
                raise unplaced([item])
            return
        attained = f"{actual[0]} / {target[0]}"
        draft.metrics = [actual, target, [attained]]
        if over or (reaches and sentence.has(*PICKERS)):
            self._keep_those_that_pass(over or item, attained, over.value if over else ">=")
        if sentence.has(Kind.TOP, Kind.RANK) and (not others or draft.thresholds):
            draft.metrics.insert(0, draft.metrics.pop())  # the first is what is ranked by

    def _keep_those_that_pass(self, word: Item, attained: str, operator: Operator) -> None:
        draft = self.draft
        if draft.compare or len(draft.groups) + bool(draft.grain) > 1:
            raise unplaced([word])
        use(word)
        if draft.groups or draft.grain:  # otherwise the one figure answers it
            draft.thresholds.append(Threshold(attained, operator, 1))
