import unicodedata

import pytest

from bot.core.encoding import NotText, decode, lone_surrogate_line, to_nfc


@pytest.mark.parametrize("word", ["Zoë ", "Việt", "한글", "がぎぐ"])
def test_every_letter_of_a_long_text_is_composed(word):
    for margin in range(6):
        text = "x" * margin + word * 300
        assert to_nfc(unicodedata.normalize("NFD", text)) == text


def test_a_long_run_of_accents_is_normalized_in_chunks():
    assert to_nfc("\u0301\u0316" * 1000) == ("\u0316" * 200 + "\u0301" * 200) * 5


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (r'"\ud800"', 1),
        ('[\n"\\uDC09\\uD83D"]', 2),
        (r'"\ud83d\ud83d\udc09"', 1),
        (r'"\ud83d\udc09 \u00e9"', None),
        (r'"\\ud800"', None),
    ],
)
def test_only_a_lone_surrogate_is_reported(text, line):
    assert lone_surrogate_line(text) == line


SHORT_FILES = [
    ("fr", "cp1252", "Café"),
    ("fr", "cp1252", "1-2;Épée brisée\n3-4;Château hanté\n5-6;Maître d’armes"),
    ("es-ES", "cp1252", "Niño\nLadrón"),
    ("es-419", "cp1252", "1,Dragón\n2,Araña pequeña\n3,¿Quién?"),
    ("da", "cp1252", "Ål\nØl"),
    ("en-US", "cp1252", "1;Trold på broen\n2;Rød ørn\n3;Kæmpe"),
    ("de", "cp1252", "Tür\nKönig\nGroßer Bär"),
    ("de", "cp1252", "Bär\nÖl für 5 €"),
    ("sv-SE", "cp1252", "Älg på ön\nHäxa\nTvå bågar\nÖl"),
    ("fi", "cp1252", "Pöllö\nJäätikkö\nHäijy kääpiö\nLohikäärme"),
    ("pt-BR", "cp1252", "Poção\nMaçã\nBaú"),
    ("en-US", "cp1252", "½ lb of salt\n£5 • 10°"),
    ("en-GB", "cp1252", "1,A purse of £5\n2,A note of 10 €"),
    ("pl", "cp1250", "1;Żółw\n2;Wściekły niedźwiedź\n3;Książę"),
    ("pl", "cp1250", "1;Żółć\n2;Łąka\n3;Żółć"),
    ("uk", "cp1251", "1;Їжак\n2;Ґава\n3;Єнот і їжа"),
    ("cs", "cp1250", "Kůň\nMeč"),
    ("hu", "cp1250", "1;Sárkány\n2;Erdő őre"),
    ("tr", "cp1254", "1;Cüce"),
    ("de", "cp1252", "1;Füße"),
    ("tr", "cp1254", "1;Kılıç\n2;Yaşlı büyücü\n3;Dağ"),
    ("el", "cp1253", "1;Δράκος\n2;Λύκος\n3;Ληστές στο δρόμο"),
    ("lt", "cp1257", "1;Plėšikas\n2;Žirgas"),
    ("th", "cp874", "1;มังกร\n2;หมาป่า"),
    ("ru", "cp1251", "1;Гоблин\n2;Орк\n3;Дракон"),
    ("en-US", "cp1251", "Гоблин"),
    ("en-US", "cp1251", "1-3,Стая волков\n4-6,Разбойники на дороге"),
    ("ja", "cp932", "1,竜\n2,狼"),
    ("en-US", "cp932", "1,ゴブリン\n2,竜\n3,盗賊の群れ"),
    ("zh-CN", "gbk", "1,哥布林\n2,巨龙\n3,一群强盗"),
    ("zh-TW", "cp950", "1,哥布林\n2,巨龍\n3,一群強盜"),
    ("ko", "cp949", "고블린"),
    ("en-US", "cp949", "1,고블린\n2,드래곤\n3,도적 무리"),
]
SYMBOLS = ["", "a", "é", "⚔️🎲", "→←↑↓", "½ ¼ ×÷±", "ÀÉÎÕÜ", "╔══╗\n║ab║", "|-|-|", "# coding: cp1252\né", "é\ufffd"]


@pytest.mark.parametrize(("locale", "page", "text"), SHORT_FILES)
def test_a_short_file_in_a_windows_code_page(locale, page, text):
    decoded = decode(text.replace("\n", "\r\n").encode(page), locale)
    assert decoded.text == text
    assert decoded.is_guess


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "UTF-8"), ("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16")])
@pytest.mark.parametrize("locale", ["en-US", "pl", "ru", "ja", "zh-CN"])
def test_unicode_is_never_taken_for_a_code_page(locale, encoding, name):
    for text in SYMBOLS + [text for _, _, text in SHORT_FILES]:
        assert decode(text.encode(encoding), locale) == (text, name)


@pytest.mark.parametrize("locale", ["en-US", "fr", "pl", "ru"])
@pytest.mark.parametrize("start", ["Renée\nhp 5\n", "é\n\n", "1;Épée à côté\r\n2;Forêt 🎲\r\n"])
def test_a_file_in_two_encodings_is_refused_with_its_line(start, locale):
    with pytest.raises(NotText, match="Line 3: a character here is not in UTF-8"):
        decode(start.encode() + b"caf\xe9", locale)


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00\x06\x00", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256))])
def test_a_binary_file_is_refused(data):
    with pytest.raises(NotText):
        decode(data)
