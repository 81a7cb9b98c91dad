import pytest

from sigcrawl.talks.people import people_score, read_people

# Each person is written `name@affiliation`, the speaker with a leading ○.
LINES = {
    "○甲村太一，乙山松子（架空大），丙川竹雄（(株)見本）": "○甲村太一@架空大|乙山松子@架空大|丙川竹雄@(株)見本",
    "甲村 太一 乙山 松子（架空大学）": "甲村 太一@架空大学|乙山 松子@架空大学",
    "甲村太一（架空大・理）・ジョン・ドウ（見本大）": "甲村太一@架空大・理|ジョン・ドウ@見本大",
    "架空大学\u3000甲村太一、見本大学\u3000乙山松子": "甲村太一@架空大学|乙山松子@見本大学",
    "見本株式会社 開発部 部長 甲村 太一 様": "甲村 太一@見本株式会社 開発部 部長",
    "架空大学甲村太一": "甲村太一@架空大学",
    "(架空大院理) ○甲村太一・乙山松子": "○甲村太一@架空大院理|乙山松子@架空大院理",
    "甲村太一†\u3000乙山松子‡\u3000†架空大学\u3000‡見本大学": "甲村太一@架空大学|乙山松子@見本大学",
    "甲村太一1, 乙山松子1,2 (1.架空大, 2.見本大)": "甲村太一@架空大|乙山松子@架空大/見本大",
    "（架空大¹・見本大²）甲村太一²・乙山松子¹": "甲村太一@見本大|乙山松子@架空大",
    "甲村太一*, 乙山松子 (架空大)": "○甲村太一@架空大|乙山松子@架空大",
    "甲村太一(架空大)○, 乙山松子(見本大)": "○甲村太一@架空大|乙山松子@見本大",
    "甲村太一, 乙山松子（発表者）": "甲村太一@None|○乙山松子@None",
    "甲村 太一 先生 (Taichi Komura) (架空大学)": "甲村 太一@架空大学",
    "甲村太一、乙山\n松子（架空大学）": "甲村太一@架空大学|乙山松子@架空大学",
    "丁野雄大（架空大）": "丁野雄大@架空大",
    "Prof. Mara Okonkwo and Piet van Dael (Example Labs)": "Mara Okonkwo@Example Labs|Piet van Dael@Example Labs",
    "Mara Okonkwo, University of Example, Santa Rita; Joao Teixeira, Sample Inc.": (
        "Mara Okonkwo@University of Example, Santa Rita|Joao Teixeira@Sample Inc."
    ),
    "Okonkwo, Mara; Teixeira, J.": "Okonkwo, Mara@None|Teixeira, J.@None",
}


@pytest.mark.parametrize(("line", "expected"), LINES.items())
def test_a_line_is_split_into_people(line, expected):
    people = read_people(line)

    assert "|".join(f"{'○' * a.speaker}{a.name}@{a.affiliation}" for a in people.authors) == expected
    assert people.score > 0


@pytest.mark.parametrize(
    "text",
    [
        "用水路の水位を写真から読む",
        "機械学習",
        "Sparse Graph Analysis",
        "架空大学 理学部",
        "休憩（15分）",
        "",
    ],
)
def test_other_text_is_not_people(text):
    assert people_score(text) < 0
