"""The wrapper, bytes to raw fields with learned formats, beside Scrapling with its selectors given."""

from functools import partial

from benchmarks.harness import can_run, cpu_seconds, figure, ratio
from benchmarks.learning import FOLDERS, from_shared, samples
from sigcrawl.page import Page
from sigcrawl.wrapper import Format, apply_format
from sigcrawl.wrapper.drift import find_doubts, record_rows
from sigcrawl.wrapper.notation import Pattern


def checked(application):
    return find_doubts(application, record_rows(application), lambda: False)


def beside_scrapling(kind):
    """Each page once on either side, leaving out those for which either side found no rule."""
    scrapling = from_shared("peers").PEERS["scrapling"]
    learned = [(sample, format_) for sample in samples("tune", kind) if (format_ := sample.learn())]
    ours = checking = theirs = size = 0
    for sample, format_ in learned:
        if taken := scrapling(sample.body, sample.answer).get("cpu_ms"):
            theirs += taken / 1000
            ours += cpu_seconds(partial(apply_format, format_, sample.page()))
            checking += cpu_seconds(partial(checked, apply_format(format_, sample.page())))
            size += len(sample.body) / 1e6
    ratio(f"wrapper beside Scrapling, {kind}", ours, theirs, at_least=2)
    figure(f"wrapper, bytes to raw {kind}", 1000 * ours / size, "ms/MB")
    figure("its drift check", 1000 * checking / size, "ms/MB")


def growth():
    format_ = Format("offers", (Pattern("<li><b>{name}</b>{_}<i>{price}</i></li>"),))

    def seconds(count):
        rows = "".join(f"<li><b>湯のみ {n}</b> 手びねり <i>{n + 100}円</i></li>\n" for n in range(count))
        return cpu_seconds(
            lambda: checked(apply_format(format_, Page(f"<h1>器</h1><ul>{rows}</ul>".encode())))
        )

    seconds(10)
    figure(
        "time for 50,000 records over that for 5,000", seconds(50_000) / seconds(5_000), "times", at_most=12
    )


def main():
    if can_run("wrapper beside Scrapling", corpus=True, modules=["scrapling", "autoscraper", "extruct"]):
        for kind in FOLDERS:
            beside_scrapling(kind)
    growth()


if __name__ == "__main__":
    main()
