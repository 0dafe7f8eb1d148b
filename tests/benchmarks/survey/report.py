"""Ranks the gaps in a survey's figures, which are held as {name: {scale: {figure: value}}}."""

USUAL, TENFOLD = 1, 10
COLUMNS = ("function", "memory", "peer", "project", "start", "command", "studio")
_NOTICED_MS, _NOTICED_MB = 0.5, 5  # A ratio of less than this is mostly noise.


def _row(name, scale, figures):
    cells = (f"{figures[column]:10.3f}" if column in figures else " " * 10 for column in COLUMNS)
    return f"{name:34}×{scale:<3}" + "".join(cells)


def _own(figures):
    return figures["function"] if "function" in figures else figures["project"]


def _growth(figure, least):
    return lambda usual, tenfold: figure(tenfold) > least and figure(tenfold) / figure(usual)


def _to_peer(figures):
    return figures["function"] > _NOTICED_MS and figures["function"] / figures["peer"]


GAPS = {
    "Slowest at the usual size, ms": lambda usual, _: _own(usual),
    "Slowest at ten times that, ms": lambda _, tenfold: _own(tenfold),
    "Growth of time with ten times the input": _growth(_own, 10 * _NOTICED_MS),
    "Growth of memory with ten times the input": _growth(lambda figures: figures["memory"], _NOTICED_MB),
    "Most memory at ten times the size, MB": lambda _, tenfold: tenfold["memory"],
    "Times a peer's or the bare call's time, at the usual size": lambda usual, _: _to_peer(usual),
    "The same at ten times that": lambda _, tenfold: _to_peer(tenfold),
    "Added by a loaded project, ms": lambda usual, _: usual["project"] - usual["function"],
    "Added by the command line for each picture, ms": lambda usual, _: usual["command"] - _own(usual),
    "The same at ten times the size": lambda _, tenfold: tenfold["command"] - _own(tenfold),
    "The command line's start, ms": lambda usual, _: usual["start"] - usual["command"],
    "Added by the studio, ms": lambda usual, _: usual["studio"] - _own(usual),
    "Added by the studio at ten times the size, ms": lambda _, tenfold: tenfold["studio"] - _own(tenfold),
}


def _measured(gap, survey):
    for name, by_scale in survey.items():
        try:
            if value := gap(by_scale.get(USUAL, {}), by_scale.get(TENFOLD, {})):
                yield value, name
        except KeyError:  # That interface was not asked for, or the filter has no peer.
            continue


def print_report(survey, worst):
    rows = [(name, scale, figures) for name, by_scale in survey.items() for scale, figures in by_scale.items()]
    print(f"{'ms; memory in MB':38}" + "".join(f"{column:>10}" for column in COLUMNS))
    print("\n".join(_row(*row) for row in rows))
    for title, gap in GAPS.items():
        if ranked := sorted(_measured(gap, survey), reverse=True):
            print(f"\n{title} (median of {len(ranked)}: {ranked[len(ranked) // 2][0]:.3g})")
            print("\n".join(f"{value:10.1f}  {name}" for value, name in ranked[:worst]))
    print("\nNot timed:")
    for name, scale, figures in rows:
        for outcome, cause in figures.items():
            if isinstance(cause, str):
                print(f"  {name} ×{scale}, {outcome.removesuffix(' outcome')}: {cause}")
