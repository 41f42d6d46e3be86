"""Matters of yes or no: "rush jobs", "non-rush", "members vs non-members"."""

from salesagent.reader.items import JOINERS, MARKERS, Item, Kind, unplaced
from salesagent.reader.rules import Rules

_NO_MEMBER = ("none", "non member", "no tier", "guest", "walk in", "walk in customer", "unknown")


class Flags(Rules):
    def read(self) -> None:
        sentence = self.sentence
        for noun in sentence.all(Kind.NOUN):
            matches = {name: self.names.yes(name) for name in noun.value}
            if all(matches.values()) and (noun.value == ["member"] or not self._is_split(noun)):
                noun.kind, noun.value = Kind.VALUE, matches
                self._name_the_customers(noun)
            elif noun.word.startswith("loyalty") and self._has_other_customers(noun):
                raise unplaced([noun])
        for word in sentence.all(Kind.EXCEPT):
            if word.word in ("non", "not") and (joiner := sentence.before(word, *JOINERS)):
                self._read_opposite(joiner, word)

    def _name_the_customers(self, flag: Item) -> None:
        """ "How many members" are the customers who are."""
        sentence, customers = self.sentence, self.vocabulary.dimension("customer")
        is_asked_for = sentence.before(flag, Kind.HOW_MANY, *MARKERS, skip=(Kind.NUMBER, Kind.DISTINCT))
        is_theirs = customers and all(self.vocabulary.describes(name, customers[0]) for name in flag.value)
        if is_asked_for and is_theirs and (flag.is_plural or "member" in flag.value):
            sentence.items.insert(
                sentence.place(flag) + 1, Item(Kind.NOUN, "customer" + "s" * flag.is_plural, customers)
            )
            if marker := sentence.before(flag, Kind.BY, Kind.EACH):  # which is said of them
                sentence.items.remove(flag)
                sentence.items.insert(sentence.place(marker), flag)

    def _has_other_customers(self, noun: Item) -> bool:
        """Loyalty members are the customers on file, unless some of those are said to be none."""
        return self.vocabulary.is_a(noun.value, "customer") and any(self.names.exactly(no, no) for no in _NO_MEMBER)

    def _is_split(self, noun: Item) -> bool:
        """Or it has its answer beside it, as in "rush is N"."""
        sentence = self.sentence
        value = sentence.after(noun, Kind.VALUE) or sentence.before(noun, Kind.VALUE)
        if sentence.after(noun, Kind.NUMBER) or (value and set(value.value) & set(noun.value)):
            return True
        if sentence.attached(noun, Kind.NOUN, Kind.METRIC):  # "by rush revenue"
            return False
        listed = sentence.before(noun, Kind.AND) and sentence.has_before(noun, Kind.BY)
        return bool(listed or sentence.before(noun, Kind.BY, Kind.EACH, Kind.WHICH))

    def _read_opposite(self, joiner: Item, word: Item) -> None:
        """Beside "members", "non-members" are the other of two values."""
        sentence = self.sentence
        first = sentence.before(joiner, Kind.VALUE, skip=(Kind.NOUN, Kind.METRIC))
        second = sentence.attached(word, Kind.VALUE)
        if not (first and second and first.value == second.value):
            return
        second.value = {name: self.names.other_than(name, values) for name, values in first.value.items()}
        if not all(second.value.values()):
            raise unplaced([word, second])
        sentence.absorb(word, into=second)
