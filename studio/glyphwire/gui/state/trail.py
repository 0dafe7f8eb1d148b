"""The way from the graph that a run starts in down to the body that is open."""

from collections import deque
from dataclasses import dataclass, replace

from glyphwire.engine.preview import Call
from glyphwire.engine.results import Results
from glyphwire.project.model import MAIN, Place, Project


@dataclass(frozen=True)
class Trail:
    places: tuple[Place, ...] = (Place(),)
    calls: tuple[Call, ...] = ()  # Each is a node of one place, and leads to the next.
    iteration: int = 0  # Of the first place, if a generator drives it.

    @property
    def place(self) -> Place:
        return self.places[-1]

    @property
    def entry(self) -> str:
        return self.places[0].graph

    def into(self, node: str, graph: str) -> "Trail":
        return replace(self, places=(*self.places, Place(graph)), calls=(*self.calls, Call(node)))

    def back_to(self, depth: int) -> "Trail":
        return replace(self, places=self.places[: depth + 1], calls=self.calls[:depth])

    def in_case(self, case: str | None) -> "Trail":
        return replace(self, places=(*self.places[:-1], self.place._replace(case=case)))

    def at_run(self, index: int) -> "Trail":
        """The same body, for another array element or iteration."""
        if not self.calls:
            return replace(self, iteration=index)
        return replace(self, calls=(*self.calls[:-1], self.calls[-1]._replace(number=index)))

    def is_in(self, project: Project) -> bool:
        if not set(self.places) <= set(project.places()):
            return False
        callers = [
            project.body(place).nodes.get(call.node) for place, call in zip(self.places, self.calls, strict=False)
        ]
        return [node and node.filter for node in callers] == [place.graph for place in self.places[1:]]

    def follow(self, results: Results | None, depth: int | None = None) -> Results | None:
        """From the results of the first place to those of a later one: the last, unless `depth` says."""
        for call in self.calls[:depth]:
            results = results.inner if results and results.inner and results.inner.caller == call.node else None
        return results


def trail_to(project: Project, place: Place) -> Trail:
    """The shortest way from Main. A graph that Main never calls runs by itself."""
    waiting, seen = deque([Trail()]), {MAIN}
    while waiting:
        trail = waiting.popleft()
        if trail.place.graph == place.graph:
            return trail.in_case(place.case)
        for case in (None, *project.graphs[trail.place.graph].cases):
            for node_id, node in project.body(trail.place._replace(case=case)).nodes.items():
                if node.filter in project.graphs and node.filter not in seen:
                    seen.add(node.filter)
                    waiting.append(trail.in_case(case).into(node_id, node.filter))
    return Trail((place,))
