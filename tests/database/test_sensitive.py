import pytest

from salesagent.database.sensitive import is_personal_name, is_personal_value, is_secret_name, without_secrets


@pytest.mark.parametrize(
    "name",
    "password PasswordHash passwd pwd user_pass APIKey api_key refresh_token accessToken client_secret card_number "
    "CreditCardNumber cc_num cardno CVV ssn iban PASSWORDSALT Passwort credit_card pin".split(),
)
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize(
    "name",
    "card_type discount_card_type passenger_count season_pass_price product_key token_count password_changed_at "
    "account_number shipping pin_code card_last4 secretary company number".split(),
)
def test_ordinary_names(name):
    assert not is_secret_name(name)


def test_a_table_can_make_a_plain_name_secret():
    assert is_secret_name("number", "credit_cards")
    assert is_secret_name("value", "ApiTokens")


def test_personal_data_is_known_by_name_or_by_look():
    assert all(map(is_personal_name, ["Email", "HomePhone", "BillingAddress", "ADDRESSLINE1", "zip", "BirthDate"]))
    assert not any(map(is_personal_name, ["City", "country", "hotel", "ship_mode", "description"]))
    assert all(map(is_personal_value, ["a@example.com", "+1 (555) 010-0199", "12 High Street", "Hauptstraße 5"]))
    assert not any(map(is_personal_value, ["North", "2024-01-05", "12 oz bottle", "2024"]))


def test_secrets_in_other_columns_are_blanked():
    assert without_secrets("paid with 4111 1111 1111 1111.") == "paid with [hidden]."
    assert without_secrets("$2b$12$abcdefghijklmnopqrstuv") == "[hidden]"
    assert without_secrets("order 4111111111111112, EAN 4006381333931") == "order 4111111111111112, EAN 4006381333931"


@pytest.mark.parametrize(
    "secret",
    "4111111111111111|5555-5555-5555-4444|3782 822463 10005|3782 8224 6310 005|378282246310005|"
    "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln|pbkdf2_sha256$1000$salt$hash".split("|"),
)
def test_a_secret_is_blanked_as_it_is_usually_written(secret):
    assert without_secrets(f"token={secret} 12/26") == "token=[hidden] 12/26"


def test_no_row_of_prices_is_taken_for_a_card():
    rows = [range(first, first + step * count, step) for first in range(400, 700) for step, count in ((25, 5), (7, 8))]
    rows += [range(first, first + 3_000, 1_000) for first in range(40_000, 40_100)]
    rows += [range(first, first + 8) for first in range(40, 70)]
    texts = [" ".join(map(str, row)) for row in rows]
    assert list(map(without_secrets, texts)) == texts
