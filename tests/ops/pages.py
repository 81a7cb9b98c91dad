"""Small invented sites, and their lists."""

import json


def shop_page(prices, following=None):
    items = "".join(
        f'<li><a href="/item/{name}">{name}</a> <span class="price">{price:,}円</span></li>'
        for name, price in prices.items()
    )
    pager = f'<a href="{following}" rel="next">次へ</a>' if following else ""
    return f"<html><title>商品一覧</title><body><h1>商品一覧</h1><ul>{items}</ul>{pager}</body></html>"


def program_page(talks):
    rows = "".join(
        f"<tr><td>{10 + at}:00</td><td>{title}</td><td>{authors}</td></tr>"
        for at, (title, authors) in enumerate(talks.items())
    )
    return (
        "<html><title>第5回 見本研究会</title><body><h1>第5回 見本研究会</h1>"
        f"<p>日時：2031年3月14日</p><p>会場：北嶺大学</p><table>{rows}</table></body></html>"
    )


def write_list(path, starts):
    """`starts` gives each site's id its start URL."""
    path.parent.mkdir(exist_ok=True)
    tables = (f"[[site]]\nid = {json.dumps(id)}\nstart = [{json.dumps(url)}]\n" for id, url in starts.items())
    path.write_text("".join(tables))
    return path
