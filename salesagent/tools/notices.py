"""What went wrong in a question's tools without spoiling its answer."""

from weakref import WeakKeyDictionary

from salesagent.cancel import CancelToken

_BY_TOKEN: WeakKeyDictionary[CancelToken, list[str]] = WeakKeyDictionary()


def notices_of(cancel: CancelToken) -> list[str]:
    """Each toolbox has a token of its own, which its tools hold. The list grows as they run."""
    return _BY_TOKEN.setdefault(cancel, [])


def give_notice(cancel: CancelToken, *texts: str) -> None:
    notices = notices_of(cancel)
    notices += [text for text in texts if text not in notices]
