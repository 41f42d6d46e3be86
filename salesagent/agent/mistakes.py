"""Whatever a model or its program can repair goes back to it as data."""

from salesagent import strict_json
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, DatabaseError, Denied, QueryError, Refused, UsageError, WritableRole, redact
from salesagent.formatting import shorten
from salesagent.tools.toolbox import BadCall, Toolbox, Who


class Mistake(Exception):
    def __init__(self, problem: str, hint: str) -> None:
        # An engine's message can quote a value from the data.
        self.problem = shorten(without_secrets(redact(problem)), 1_000)
        super().__init__(strict_json.dumps({"error": self.problem, "hint": shorten(hint, 400)}))


def attempt(toolbox: Toolbox, name: str, arguments: str, who: Who) -> object:
    """Raises `Mistake`, or an error that is the user's to deal with."""
    try:
        return toolbox.call(name, arguments, who)
    except BadCall as error:
        raise Mistake(error.problem, error.hint) from None
    except (Mistake, Cancelled, DatabaseError, UsageError, WritableRole):
        raise
    except Denied as error:
        raise Mistake(f"Denied. {error}", "Do not repeat it. Go on without it, or say so.") from None
    except Refused as error:
        raise Mistake(f"Refused. {error}", "Correct the call, or decline if the data lacks it.") from None
    except QueryError as error:
        raise Mistake(str(error), "Correct the SQL and run it again.") from None
    except Exception as error:
        if name not in toolbox.extras:
            raise
        raise Mistake(f"{type(error).__name__}: {error}", "Try other arguments, or say that it failed.") from None
