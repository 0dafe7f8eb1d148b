"""What can be done with one port. The canvas and the property panel open the same menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from glyphwire.gui import editing
from glyphwire.gui.ports import field_ports, is_main, port_label
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import add_item
from glyphwire.project.model import Address
from glyphwire.project.terminals import Side
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import ArrayOf, PortType, definite
from glyphwire_filters.core.values import can_be_written


def fill_port_menu(menu: QMenu, session: Session, address: Address) -> None:
    port_type = session.port_type(address)
    if port_type is None:
        return
    is_output = session.checked_body.source_type(address) is not None
    if is_output:
        is_result = bool(editing.outputs_fed_by(session, address))
        add_item(
            menu,
            "Remove from Outputs" if is_result else "Make Output",
            partial(editing.toggle_output, session, address),
            "output",
        )
    else:
        _add_input_items(menu, session, address, port_type)
    add_item(menu, "Pin Preview", partial(session.pin_requested.emit, address), "pin")
    menu.addSeparator()
    if can_be_hidden(session, address, is_output):
        _add_shown_switch(menu, "Show on the Canvas", session, address, is_output)
    fields = list(field_ports(address, port_type))
    if fields and (is_output or not isinstance(definite(port_type), ArrayOf)):
        submenu = menu.addMenu("Show Field as Port")
        for field, field_type in fields:
            _add_shown_switch(submenu, f"{'.'.join(field.fields)}\t{field_type}", session, field, is_output)


def _add_input_items(menu: QMenu, session: Session, address: Address, port_type: PortType) -> None:
    if address in session.checked_body.wires:
        add_item(menu, "Disconnect", partial(editing.remove, session, wires=[address]), "unlink")
        return
    spec = session.spec(address.node)
    port = spec and spec.input(address.port)
    if port and port.default is not REQUIRED and not address.fields and address.node in session.body.nodes:
        add_item(menu, "Reset to Default", partial(session.set_parameter, address, port.default), "reset")
    add_item(
        menu,
        f"Make Input of {session.place.graph}",
        partial(editing.make_input, session, address, Side.INPUTS),
        "input",
    )
    if can_be_written(port_type):
        add_item(menu, "Make Global Parameter", partial(editing.make_input, session, address, Side.GLOBALS), "globe")


def can_be_hidden(session: Session, address: Address, is_output: bool) -> bool:
    """Main ports and wired ones are always on the canvas."""
    wires, spec = session.checked_body.wires, session.spec(address.node)
    port = spec and (spec.output if is_output else spec.input)(address.port)
    if address in (wires.values() if is_output else wires) or not (spec and port):
        return False
    return bool(address.fields) or not is_main(spec, port, is_output)


def is_shown(session: Session, address: Address, is_output: bool) -> bool:
    asked = session.body.layout.shown.get(address.node, ())
    return port_label(address) in asked or not can_be_hidden(session, address, is_output)


def _add_shown_switch(menu: QMenu, text: str, session: Session, address: Address, is_output: bool) -> None:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.setChecked(is_shown(session, address, is_output))
    action.setEnabled(can_be_hidden(session, address, is_output))
    action.triggered.connect(lambda: editing.show_port(session, address, action.isChecked()))
