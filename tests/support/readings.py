"""Tables of questions, and how an answer says that it read one."""


def cases(text):
    return [line.split(" => ") for line in text.strip().splitlines()]


def read_as(answer):
    assert answer.status == "answered", answer.text
    reading = answer.results[-1].reading
    period = " against ".join(part.partition(" (")[0] for part in reading.period.split(" against "))
    return [reading.subject, period, *(f for f in reading.filters if "don't count" not in f)]
