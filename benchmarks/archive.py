"""A large invented archive for the search benchmark, with words and names as unevenly used as real ones."""

import random
from datetime import date, timedelta
from itertools import accumulate, product
from typing import Any

from sigcrawl.store.database import Database
from sigcrawl.store.indexing import refresh
from sigcrawl.store.money import MILLION
from sigcrawl.store.schema.columns import metadata
from sigcrawl.store.sql import insert_rows

TODAY = date(2026, 4, 1)
TALKS_A_MEETING = 20
SHOPS = 200

_FOUND = "2026-01-01T00:00:00Z"
_TOPICS = """
システム 手法 評価 学習 データ 解析 モデル 検討 提案 支援 処理 並列 分散 推定 生成 言語 画像 音声 最適化
ネットワーク 検索 設計 実装 認識 対話 推薦 可視化 仮想 暗号 認証 ロボット グラフ 深層 量子
GPU C++ LLM Web IoT""".split()
_ENGLISH = """
of for and in a the with on using learning system based data analysis model network efficient design
language parallel distributed evaluation neural graph search interaction recognition memory secure""".split()
_KANJI = (
    "性能構造理論計算機情報通信制御記憶装置動的静化自然文書表現意味知識推定確率"
    "統時空間系列探索木符号圧縮変換領域特徴抽出分類予測異常検知協調作業教育医療"
    "交運転歩行視線触覚楽曲演奏地図位置電力消費負荷配線回路型安全脆弱攻撃防"
)
_SYLLABLES = """
a an ar co com de di en er ex for gen in ing ion is la li ma ment mo ne o or per pro ra re ro sta ter ti
""".split()
_KANA = "アイクコサシスセタチトナネノバパフプマミメラリルレロンー"
_FAMILY = ("山田中高佐小大松井石森林村藤川岡西吉宮長渡木", [*"田藤本橋木野川崎辺井村口", ""])
_GIVEN = (
    "太健直翔真優智和浩裕雄美彩由陽大俊拓隆洋啓亮哲信孝千麻沙恵貴",
    "郎也樹介人子香平一之史希輔志明彦司紀奈二",
)
_PLACES = """
東京大学 京都大学 東大 大阪大学 筑波大学 NTT 早稲田大学 東工大 名古屋大学 産総研 九州大学 京大 NAIST
""".split()
_GOODS = """
ケース USB 黒 セット ケーブル Pro ワイヤレス black 充電器 mini 万年筆 stainless 緑茶 テント wireless
""".split()


class Vocabulary:
    """Words in order of frequency, drawn by Zipf's law. A larger `flatness` makes the commonest rarer."""

    def __init__(self, words: list[str], flatness: int) -> None:
        self.words = list(dict.fromkeys(words))
        self._weights = list(accumulate(1 / (rank + flatness) for rank in range(len(self.words))))

    def draw(self, chance: random.Random, count: int = 1) -> list[str]:
        return chance.choices(self.words, cum_weights=self._weights, k=count)


class Archive:
    def __init__(self) -> None:
        self._chance = chance = random.Random(6)

        def coined(letters: Any, count: int, longest: int) -> list[str]:
            return ["".join(chance.choices(letters, k=chance.randint(2, longest))) for _ in range(count)]

        japanese = coined(_KANJI, 15_000, 3) + coined(_KANA, 5_000, 6)
        names = [f"{a}{b} {c}{d}" for a, b, c, d in product(*_FAMILY, *_GIVEN)]
        goods = coined(_KANA, 10_000, 6) + coined(_SYLLABLES, 10_000, 4)
        for words in (japanese, names, goods):
            chance.shuffle(words)
        self.japanese = Vocabulary(_TOPICS + japanese, 5)
        self.english = Vocabulary(_ENGLISH + coined(_SYLLABLES, 10_000, 4), 3)
        self.names = Vocabulary(names, 150)
        self.places = Vocabulary(_PLACES + [f"{name}大学" for name in coined(_KANJI, 2_000, 3)], 4)
        self.goods = Vocabulary(_GOODS + goods, 5)
        self.sigs = Vocabulary([f"{topic}研究会" for topic in _TOPICS], 10)

    def write(self, database: Database, talks: int, offers: int) -> None:
        """Each offer gets two price rows on average. The index grows in small steps, as in a crawl."""
        with database.writing() as connection:
            sites = [{"site_id": n, "kind": "offers", "key": f"shop-{n}"} for n in range(1, SHOPS + 1)]
            insert_rows(connection, metadata.tables["site"], sites)
            run = {"run_id": 1, "started_at": _FOUND}
            insert_rows(connection, metadata.tables["run"], [{**run, "command": "nightly"}])
            visit = {
                **run,
                "crawled": 1,
                "finished_at": _FOUND,
                "status": "ok",
                "pages": 80,
                "records": 2_500,
            }
            insert_rows(
                connection,
                metadata.tables["visit"],
                [{**visit, "site_id": site["site_id"]} for site in sites],
            )
        for first in range(1, talks // TALKS_A_MEETING + 1, 10):
            with database.writing() as connection:
                for meeting_id in range(first, first + 10):
                    for table, rows in self._meeting(meeting_id).items():
                        insert_rows(connection, table, rows)
                refresh(connection, "talks", range(first, first + 10))
        for first in range(1, offers + 1, 250):
            with database.writing() as connection:
                made = [self._offer(offer_id) for offer_id in range(first, first + 250)]
                insert_rows(connection, metadata.tables["offer"], [offer for offer, _ in made])
                insert_rows(
                    connection, metadata.tables["price"], [price for _, prices in made for price in prices]
                )
                refresh(connection, "offers", range(first, first + 250))

    def _meeting(self, meeting_id: int) -> dict[Any, list[dict[str, Any]]]:
        chance = self._chance
        start = TODAY + timedelta(days=chance.randint(-40 * 365, 90))
        days = [(start + timedelta(days=n)).isoformat() for n in range(chance.choice((1, 1, 2)))]
        shared = {"meeting_id": meeting_id, "url": f"https://sig.example/{meeting_id}", "first_seen": _FOUND}
        place = {
            "society": "情報処理学会",
            "venue": f"{self.places.draw(chance)[0]} {chance.randint(1, 9)}号館",
        }
        meeting = {
            **shared,
            **place,
            "site_id": 1,
            "first_run": 1,
            "year": start.year,
            "revised_at": _FOUND,
            "start_date": days[0],
            "end_date": days[-1],
        }
        hosts = [
            {
                "meeting_id": meeting_id,
                "position": n,
                "sig": sig,
                "number": chance.randint(1, 300),
                "site_id": 1,
            }
            for n, sig in enumerate(self.sigs.draw(chance, chance.choice((1, 1, 1, 2))), 1)
        ]
        talks, authors = [], []
        for position in range(TALKS_A_MEETING):
            talk_id = meeting_id * TALKS_A_MEETING + position
            names = self.names.draw(chance, chance.randint(1, 5))
            places = chance.choices(self.places.draw(chance, 2), (4, 1), k=len(names))
            authors += [
                {
                    "talk_id": talk_id,
                    "position": n,
                    "name": name,
                    "affiliation": place,
                    "speaker": int(n == 1),
                }
                for n, (name, place) in enumerate(zip(names, places, strict=True), 1)
            ]
            talks.append(
                {
                    **shared,
                    "talk_id": talk_id,
                    "position": position + 1,
                    "date": days[position * len(days) // TALKS_A_MEETING],
                    "start": f"{9 + position // 2:02}:{position % 2 * 30:02}",
                    "title": self._title(),
                    "authors": ", ".join(names),
                    "affiliations": ", ".join(dict.fromkeys(places)),
                    "status": "withdrawn" if chance.random() < 0.005 else "listed",
                    "extracted_by": "miner",
                }
            )
        return {
            metadata.tables["meeting"]: [meeting],
            metadata.tables["meeting_host"]: hosts,
            metadata.tables["talk"]: talks,
            metadata.tables["talk_author"]: authors,
        }

    def _title(self) -> str:
        chance = self._chance
        if chance.random() < 0.15:
            return " ".join(self.english.draw(chance, chance.randint(6, 12))).title()
        pattern = chance.choice(
            ("{}{}を用いた{}{}の{}{}", "{}における{}{}{}と{}{}", "{}{}のための{}{}{}に関する{}")
        )
        return pattern.format(*self.japanese.draw(chance, 6))

    def _offer(self, offer_id: int) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        chance = self._chance
        usual = chance.lognormvariate(8, 1.2)
        count = (1, 1, 1, 2, 5)[offer_id % 5]
        prices = [
            {
                "offer_id": offer_id,
                "position": position,
                "seen_at": f"{TODAY - timedelta(days=ago)}T03:00:00Z",
                "price": round(usual * chance.uniform(0.8, 1.2) + 10) * MILLION,
                "currency": "JPY",
            }
            for position, ago in enumerate(sorted(chance.sample(range(365), count), reverse=True), 1)
        ]
        offer = {
            "offer_id": offer_id,
            "site_id": 1 + offer_id // 250 % SHOPS,
            "name_hash": offer_id,
            "name": " ".join(self.goods.draw(chance, chance.randint(4, 9))),
            "price": prices[-1]["price"],
            "currency": "JPY",
            "previous_price": prices[-2]["price"] if count > 1 else None,
            "price_changed_at": prices[-1]["seen_at"] if count > 1 else None,
            "url": f"https://shop.example/items/{offer_id}",
            "status": "gone" if chance.random() < 0.1 else "listed",
            "page_id": 1,
            "first_seen": prices[0]["seen_at"],
            "last_seen": f"{TODAY}T03:00:00Z",
        }
        return offer, prices
