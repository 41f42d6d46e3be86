"""Other names for countries, states and sales regions."""

from functools import cache

from salesagent.spelling import phrase_key

_SAME_PLACE = """
united states, united states of america, usa, us, u s, u s a, america, the states, american
united kingdom, uk, u k, great britain, britain, gb, gbr, british
united arab emirates, uae, emirates; south korea, korea, korean; netherlands, the netherlands, holland, dutch
czechia, czech republic, czech; ireland, eire, irish; germany, deutschland, german; france, french
spain, spanish; italy, italian; canada, canadian; mexico, mexican; brazil, brasil, brazilian; japan, japanese
china, chinese; india, indian; australia, australian, aussie; austria, austrian; sweden, swedish; norway, norwegian
denmark, danish; finland, finnish; switzerland, swiss; belgium, belgian; portugal, portuguese; poland, polish
turkiye, turkey, turkish; argentina, argentinian; chile, chilean; europe, european; africa, african; asia, asian
asia pacific, apac, asiapac; latin america, latam, latin american; north america, na, noram, north american
south america, south american; americas, amer, the americas; emea, europe middle east and africa
north, northern; south, southern; east, eastern; west, western; northeast, north east; southeast, south east
northwest, north west; southwest, south west; midwest, mid west
cancelled, canceled, cancel, cancellations; void, voided
"""
_STATES = """
alabama, al; alaska, ak; arizona, az; arkansas, ar; california, ca; colorado, co; connecticut, ct; delaware, de
district of columbia, dc; florida, fl; georgia, ga; hawaii, hi; idaho, id; illinois, il; indiana, in; iowa, ia
kansas, ks; kentucky, ky; louisiana, la; maine, me; maryland, md; massachusetts, ma; michigan, mi; minnesota, mn
mississippi, ms; missouri, mo; montana, mt; nebraska, ne; nevada, nv; new hampshire, nh; new jersey, nj
new mexico, nm; new york, ny; north carolina, nc; north dakota, nd; ohio, oh; oklahoma, ok; oregon, or
pennsylvania, pa; rhode island, ri; south carolina, sc; south dakota, sd; tennessee, tn; texas, tx; utah, ut
vermont, vt; virginia, va; washington, wa; west virginia, wv; wisconsin, wi; wyoming, wy; alberta, ab
british columbia, bc; manitoba, mb; nova scotia, ns; ontario, on; quebec, qc; saskatchewan, sk
new brunswick, nb; newfoundland, nl; prince edward island, pe; new south wales, nsw; queensland, qld; victoria, vic
western australia, wa; south australia, sa; tasmania, tas; northern territory, nt; australian capital territory, act
"""


def groups_in(text: str) -> dict[str, list[str]]:
    groups = [group.strip().split(", ") for line in text.strip().splitlines() for group in line.split(";")]
    named: dict[str, list[str]] = {}
    for group in groups:
        for name in group:  # WA is in two countries
            named[name] = named.get(name, []) + group
    return named


SAME_PLACE = groups_in(_SAME_PLACE)
STATES = groups_in(_STATES)


@cache
def countries() -> dict[str, list[str]]:
    """Each country's English name and ISO code, under both."""
    from babel import Locale

    pairs = [[phrase_key(name), code.lower()] for code, name in Locale("en").territories.items() if code.isalpha()]
    return {name: pair for pair in pairs for name in pair}


@cache
def translations(code: str) -> list[str]:
    """A country's name in the other languages that the inference knows."""
    from babel import Locale

    names = (Locale(language).territories.get(code.upper()) for language in ("de", "fr", "es", "it", "pt", "nl"))
    return [phrase_key(name) for name in names if name]
