"""Whatever a model or its program can repair goes back to it as data."""

from salesagent import strict_json
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, DatabaseError, Denied, QueryError, Refused, UsageError, WritableRole, redact
from salesagent.formatting import shorten
from salesagent.tools.toolbox import BadCall, Toolbox, Who

_FOR_THE_USER = (Cancelled, DatabaseError, UsageError, WritableRole)


class Mistake(Exception):
    def __init__(self, problem: str, hint: str) -> None:
        # An engine's message can quote a value from the data.
        self.problem = shorten(without_secrets(redact(problem)), 1_000)
        self.data = {"error": self.problem, "hint": shorten(hint, 400)}
        super().__init__(strict_json.dumps(self.data))


def as_mistake(error: Exception) -> Mistake:
    """What a model, ours or another host's, is told of a call that failed."""
    if isinstance(error, _FOR_THE_USER):
        return Mistake(str(error), "Tell the user: no other call will get past this.")
    match error:
        case BadCall():
            return Mistake(error.problem, error.hint)
        case Denied():
            return Mistake(f"Denied. {error}", "Do not repeat it. Go on without it, or say so.")
        case Refused():
            return Mistake(f"Refused. {error}", "Correct the call, or decline if the data lacks it.")
        case QueryError():
            return Mistake(str(error), "Correct the SQL and run it again.")
    return Mistake(f"{type(error).__name__}: {error}", "Try other arguments, or say that it failed.")


def attempt(toolbox: Toolbox, name: str, arguments: str, who: Who) -> object:
    """Raises `Mistake`, or an error that is the user's to deal with."""
    try:
        return toolbox.call(name, arguments, who)
    except (Mistake, *_FOR_THE_USER):
        raise
    except Exception as error:
        if not isinstance(error, Refused | QueryError) and name not in toolbox.extras:
            raise  # a fault of our own
        raise as_mistake(error) from None
