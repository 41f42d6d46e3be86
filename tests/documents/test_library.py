import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salesagent import Cancelled, CancelToken, UsageError
from salesagent.documents import Library, folder, reading
from tests.support.documents import TENTS, fill, pdf

POLICY = "# Returns\n\nGoods can be returned within 45 days.\n\n# Warranty\n\nEvery stove has a warranty of 3 years.\n"


class Shelf:
    def __init__(self, root):
        self.folder, self.home = root / "docs", root / "home"
        self.folder.mkdir()

    def add(self, files):
        fill(self.folder, files)
        return self

    def search(self, text, seconds=30):
        found, self.notices = Library(self.folder, self.home, seconds).search(text, 6, CancelToken())
        return found

    def sources(self, text, **options):
        return [citation.source for citation in self.search(text, **options)]

    def good(self, question):
        return [c.source for c in Library(self.folder, self.home, 30).good_matches(question, 3, CancelToken())[0]]


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("stocked")).add(
        {
            "sheets/Catalogue.PDF": pdf("= Boots\nOur brand of hiking boots is TrekReady.", TENTS),
            "policy.md": POLICY,
            "de.txt": "Das Zelt der Marke Bergfex kostet 199 €. Größe und Rückgabe: siehe Übersicht.",
            "ru.txt": "Палатка бренда Тайга стоит 9 900 рублей.",
            "zh.txt": "我们的帐篷品牌是高山牌。保修期为两年。",
            "ja.txt": "テントの保証期間は三年です。",
            "ko.txt": "텐트의 보증기간은 2년입니다.",
            "hi.txt": "तंबू की कीमत 5000 रुपये है।",
            "th.txt": "เต็นท์รับประกันสองปี",
            "ﬂasks.txt": "The ﬁlter bottle is water-\nproof. Part AB-1042.",
        }
    )


def test_a_passage_is_cited_by_file_and_page(stocked):
    best = stocked.search("What brands of tents do we sell?")[0]
    assert (best.source, best.page, stocked.notices) == ("sheets/Catalogue.PDF", 2, [])
    assert "TrailMaster X4 tent OutdoorLiving $1,250.50" in best.text
    assert [(c.source, c.page, c.text) for c in stocked.search("returning")] == [
        ("policy.md", None, "Returns\nGoods can be returned within 45 days.")
    ]


@pytest.mark.parametrize(
    ("words", "source"),
    [
        ("Zelten", "de.txt"),
        ("GROSSE ruckgabe", "de.txt"),
        ("палатки", "ru.txt"),
        ("帐篷", "zh.txt"),
        ("篷", "zh.txt"),
        ("テントの保証", "ja.txt"),
        ("텐트", "ko.txt"),
        ("कीमत", "hi.txt"),
        ("รับประกัน", "th.txt"),
        ("filters", "ﬂasks.txt"),
        ("flask", "ﬂasks.txt"),
        ("waterproof", "ﬂasks.txt"),
        ("ab-1042", "ﬂasks.txt"),
        ("trek", "sheets/Catalogue.PDF"),
        ('NOT "stove* NEAR(x, 2) title: ^', "policy.md"),
    ],
)
def test_words_are_found_as_people_type_them(stocked, words, source):
    assert stocked.sources(words)[0] == source


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(['"', "*", "(", " OR ", "AND", " NEAR", ":", "-", "\0", "\ud800", "\u0301", "\u0e31"])
        | st.text(max_size=4),
        max_size=8,
    )
)
def test_no_text_is_search_syntax(stocked, parts):
    assert "policy.md" in stocked.sources(f"stove warranty {''.join(parts)}")
    assert stocked.notices == []


@pytest.mark.parametrize(
    ("question", "sources"),
    [
        ("What brands of tents do we sell?", ["sheets/Catalogue.PDF"]),
        ("How long is the warranty on stoves?", ["policy.md"]),
        ("我们销售哪些品牌的帐篷？", ["zh.txt"]),
        ("Welche Marken von Zelten verkaufen wir?", ["de.txt"]),
        ("Какие бренды палаток мы продаем?", ["ru.txt"]),
        ("What brands of kayaks do we sell?", []),
        ("Why did tent revenue fall in March?", []),
        ("Which branches sell tents?", []),
        ("What is it?", []),
        ("", []),
    ],
)
def test_a_good_match_has_nearly_every_word(stocked, question, sources):
    assert stocked.good(question) == sources


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_it_was_saved(shelf, encoding):
    text = "Le réchaud à gaz coûte 49,90 € et pèse très peu."
    assert shelf.add({"prix.txt": f"{text}\r\n".encode(encoding)}).search("rechaud")[0].text == text


def test_the_index_follows_the_folder_and_reads_only_what_changed(shelf, monkeypatch):
    shelf.add({"a.txt": "A tent costs 100.", "b.txt": "A tent peg costs 2.", "c.txt": "Tent poles."}).search("tent")
    before = (shelf.folder / "a.txt").stat()
    shelf.add({"a.txt": "A tent costs 120.", "d.txt": "Tent bags."})
    os.utime(shelf.folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (shelf.folder / "b.txt").unlink()
    read, real = [], reading._read_text
    monkeypatch.setattr(reading, "_read_text", lambda data: read.append(data) or real(data))
    assert {c.text for c in shelf.search("tent")} == {"A tent costs 120.", "Tent poles.", "Tent bags."}
    assert len(read) == 2


def test_a_file_that_cannot_be_read_costs_a_notice_at_every_search(shelf):
    shelf.add(
        {
            "scan.pdf": pdf(None),
            "mixed.pdf": pdf(TENTS, None),
            "locked.pdf": pdf(TENTS, password="x"),
            "cut.pdf": pdf(TENTS)[:300],
            "terms.docx": b"PK",
        }
    )
    shelf.add({"no-copying.pdf": pdf(TENTS, password=""), "logo.png": b"tent", ".git/tent.txt": "tent", "empty.md": ""})
    for _ in range(2):
        assert sorted(shelf.sources("tent")) == ["mixed.pdf", "no-copying.pdf"]
        expected = [
            ("cut.pdf", "damaged"),
            ("locked.pdf", "encrypted"),
            ("mixed.pdf", "page 2"),
            ("scan.pdf", "OCR"),
            ("terms.docx", "Save it as PDF"),
        ]
        assert all(
            name in notice and cause in notice for (name, cause), notice in zip(expected, shelf.notices, strict=True)
        )


def test_a_link_does_not_lead_out_of_the_folder(shelf, tmp_path):
    fill(tmp_path, {"private/salaries.txt": "tent"})
    (shelf.folder / "link.txt").symlink_to(tmp_path / "private" / "salaries.txt")
    (shelf.folder / "more").symlink_to(tmp_path / "private")
    assert shelf.search("tent") == []
    assert ["outside the folder" in notice for notice in shelf.notices] == [True, True]


def test_limits_are_named(shelf, monkeypatch):
    monkeypatch.setattr(reading, "MOST_PAGES", 1)
    monkeypatch.setattr(reading, "MOST_BYTES", 100_000)
    shelf.add({"big.txt": "tent " * 30_000, "binary.txt": bytes(range(256)), "long.pdf": pdf(TENTS, TENTS)})
    assert shelf.search("tent") == []
    assert all(
        cause in notice
        for cause, notice in zip(["larger than", "not text", "past the limit"], shelf.notices, strict=True)
    )
    monkeypatch.setattr(folder, "MOST_FILES", 2)
    with pytest.raises(UsageError, match="smaller folder"):
        shelf.search("tent")


def test_a_search_that_runs_out_of_time_says_so_and_the_next_goes_on(shelf):
    shelf.add({"a.txt": "tent", "b.txt": "tent"})
    assert (shelf.sources("tent", seconds=0), "1 document" in shelf.notices[0]) == (["a.txt"], True)
    assert (shelf.sources("tent", seconds=0), shelf.notices) == (["a.txt", "b.txt"], [])


def test_the_index_is_private_holds_no_secret_and_is_rebuilt_if_damaged(shelf):
    shelf.add({"a.txt": "Pay for the tent with 4111 1111 1111 1111."}).search("tent")
    (index,) = (shelf.home / "documents").iterdir()
    assert (stat.S_IMODE(index.stat().st_mode), b"4111" in index.read_bytes()) == (0o600, False)
    index.write_bytes(b"rubbish" * 1000)
    assert shelf.search("tent")[0].text == "Pay for the tent with [hidden]."


def test_a_home_that_cannot_be_written_costs_a_notice(shelf):
    shelf.home.write_text("a file")
    assert shelf.add({"a.txt": "tent"}).search("tent") == []
    assert "SALESAGENT_HOME" in shelf.notices[0]


def test_several_may_build_one_index_at_once(shelf):
    shelf.add({f"{n}.txt": f"tent model{n}" for n in range(20)})
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shelf.sources, ["model7"] * 4)) == [["7.txt"]] * 4


def test_reading_can_be_stopped(shelf):
    (cancel := CancelToken()).cancel()
    with pytest.raises(Cancelled):
        Library(shelf.add({"a.txt": "tent"}).folder, shelf.home, 30).search("tent", 6, cancel)
