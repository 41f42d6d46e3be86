"""Tells secret and personal data from the rest, by name and by the look of a value."""

import re

from salesagent.spelling import name_words, simplify

# Matched against a name's words, joined by spaces.
_SECRET = re.compile(
    r"pass ?(word|wd|wort|phrase|code|hash|key)|contrasena|mot de passe|wachtwoord|kennwort"
    r"|(api|access|auth|private|secret|session|signing|encryption|license|licence|recovery|stripe) ?key"
    r"|(access|refresh|auth|api|session|reset|bearer|id|card|payment)token|(client|api|app)secret"
    r"|(?<!loyalty )(?<!rate )(?<!job )\b(credit ?|debit ?|bank ?|payment ?)?(card|cc) ?(number|num|nbr|no|nr)\b"
    r"|\b(credit|debit) ?card$|\b(security|verification|recovery|backup|reset) (code|answer)s?\b"
    r"|\b(bank account|bank acct|routing)( (number|num|no))?$|\bsocial security|\bpassport"
    r"|\b(pwd|pw|senha|secrets?|token|credentials?|jwt|totp|otp|cvv|cvc|ccn|ssn|iban)\b"
    r"|^(pass|pin|pan|salt|authorization)$|\b(user|login|admin|hashed|encrypted|card) (pass|pin|pan)$"
    r"|\bpin hash|密码|密碼|パスワード|비밀번호|пароль"
)
# Facts about a secret, which give nothing of it away.
_ABOUT_A_SECRET = re.compile(
    r"^(is|has|num|last) |\b(at|on|date|time|count|type|status|expiry|expires|changed|required|enabled|used"
    r"|price|cost|amount|fee|usage|last 4|last four)$"
)
_SECRET_TABLE = re.compile(r"\b(cards?|tokens?|secrets?|credentials?|passwords?|api keys?|sessions?)$")
_PAYLOAD = {"number", "num", "no", "value", "key", "hash", "digest"}

_PERSONAL = re.compile(
    r"e ?mail|phone|telefon|address|adresse|direccion|birth|postal|post ?code|zip ?code|user ?name"
    r"|(first|last|given|family|middle|full|contact|sur) ?name"
    r"|\b(mail|tel|mobile|cell|fax|whatsapp|addr|street|strasse|zip|dob|ip|login|contact|extension|correo|notes?)\b"
    r"|邮箱|电话|地址|住所|電話|メール|адрес|телефон"
)
_PERSONAL_VALUE = re.compile(
    r"\S@\S|^(?!\d{4}-\d\d-\d\d)(?=(?:\D*\d){7})\+?[\d\s().\-/x]+$"
    r"|^\d+\w?,? .*\b(st|street|rd|road|ave|avenue|lane|ln|blvd|boulevard|drive|dr|way|court|place|rue)\b"
    r"|(strasse|straße|str\.|gasse|weg|straat) ?\d",
    re.IGNORECASE,
)
# Only in the groups that cards are written in, or a row of prices would pass for one.
_CARD = re.compile(
    r"(?<![\w.-])(?:(?=4|5[1-5]|2[2-7]|6)\d{4}(?:[ -]?\d{4}){3}"
    r"|3[47]\d\d(?:[ -]?\d{6}[ -]?\d{5}|(?:[ -]\d{4}){2}[ -]\d{3}))(?![\w-]|\.\d)"
)
# Each starts only where its run of characters does, so that no run is read more than once.
_KEY = re.compile(
    r"\$(?:2[aby]|argon2\w*|scrypt|pbkdf2[\w-]*)\$\S{16,}|\bpbkdf2_\w+\$\S+"
    r"|(?:(?<![\w-])|(?<=%20)|(?<=%3D))eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+"
    r"|\b(?:sk|rk|ghp|gho|xox[abp])[-_][\w-]{20,}|\bAKIA[A-Z0-9]{16}\b"
)


def _spaced(name: str) -> str:
    return simplify(" ".join(name_words(name)))


def is_secret_name(column: str, table: str = "") -> bool:
    words = _spaced(column)
    if words in _PAYLOAD:
        return bool(_SECRET_TABLE.search(_spaced(table)))
    return bool(_SECRET.search(words)) and not _ABOUT_A_SECRET.search(words)


def is_personal_name(column: str) -> bool:
    return bool(_PERSONAL.search(_spaced(column)))


def is_personal_value(value: str) -> bool:
    return bool(_PERSONAL_VALUE.search(value)) or without_secrets(value) != value


def without_secrets(text: str) -> str:
    """Blank out card numbers, password hashes and keys that sit in an innocently named column."""
    return _CARD.sub(lambda match: "[hidden]" if _is_card(match[0]) else match[0], _KEY.sub("[hidden]", text))


def _is_card(candidate: str) -> bool:
    digits = [int(digit) for digit in reversed(candidate) if digit.isdigit()]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return luhn % 10 == 0
