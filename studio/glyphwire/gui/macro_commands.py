"""Making, extracting and renaming macrofilters, with the questions that they need."""

from functools import partial

from PySide6.QtWidgets import QWidget

from glyphwire.gui import editing
from glyphwire.gui.dialogs import ask_for_text
from glyphwire.gui.session import Session
from glyphwire.project import macrofilters
from glyphwire.project.model import Body, Graph, GraphKind, Place, Terminal
from glyphwire.project.names import unused_name

KIND_HELP = {
    GraphKind.STEP: "A Step runs its nodes once for each call.",
    GraphKind.VARIANT: "A Variant runs one branch, chosen by its first input.",
    GraphKind.TASK: "A Task repeats until a generator in it ends.",
}


def ask_for_graph(parent: QWidget, session: Session, kind: GraphKind) -> None:
    graph = Graph(kind)
    if kind == GraphKind.VARIANT:
        graph = Graph(kind, inputs={"condition": Terminal("Bool")}, cases={"true": Body(), "false": Body()})

    def add(name: str) -> None:
        session.apply(macrofilters.add_graph(session.project, name, graph), f"New {kind.title()}")
        session.go_to(Place(name, next(iter(graph.cases), None)))

    name = unused_name(f"My{kind.title()}", session.project.graphs)
    ask_for_text(parent, f"New {kind.title()}", f"{KIND_HELP[kind]} Its name:", name, add)


def ask_to_extract(parent: QWidget, session: Session) -> None:
    name = unused_name("MyStep", session.project.graphs)
    prompt = "The selected nodes move into a new Step, which takes their place. Its name:"
    ask_for_text(parent, "Extract Macrofilter", prompt, name, partial(editing.extract, session))


def ask_for_case(parent: QWidget, session: Session, graph: str) -> None:
    def add(case: str) -> None:
        session.apply(macrofilters.add_case(session.project, graph, case), "Add Case")
        session.go_to(Place(graph, case))

    ask_for_text(parent, "Add Case", "The value of the first input, such as true, 7, some text or Nil:", "", add)


def ask_to_rename(parent: QWidget, session: Session, graph: str) -> None:
    ask_for_text(parent, "Rename Macrofilter", "Its new name:", graph, partial(rename_graph, session, graph))


def rename_graph(session: Session, old: str, new: str) -> None:
    place = session.place
    if session.attempt("Rename", lambda project: macrofilters.rename_graph(project, old, new)) and place.graph == old:
        session.go_to(place._replace(graph=new))
