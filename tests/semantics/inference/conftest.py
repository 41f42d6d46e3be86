import pytest


@pytest.fixture
def rows_of(create, analyst_on):
    """rows_of(script, question) gives the rows of the answer, with numbers to the cent."""

    def asking(script, question="total revenue"):
        answer = analyst_on(create(script)).ask(question)
        assert answer.status == "answered", answer.text
        return [tuple(v if isinstance(v, str) else round(float(v), 2) for v in row) for row in answer.results[-1].rows]

    return asking


@pytest.fixture
def ask(create_on, analyst_on):
    return lambda script, question="revenue": analyst_on(create_on("sqlite", script)).ask(question)
