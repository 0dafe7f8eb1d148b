"""Characters that many typefaces print alike, so that only a format can tell them apart.

S and 5, or B and 8, are not among them: they differ in every typeface, so taking one for the other bends the print.
"""

_GROUPS = ("0Oo〇", "1Il|", "-‐–—−", "'‘’", '"“”', *(letter + letter.upper() for letter in "csuvwxz"))
_FULL_WIDTH_OFFSET = 0xFEE0


def _table() -> dict[str, str]:
    table = {}
    for character in map(chr, range(ord("!"), ord("~") + 1)):
        group = next((group for group in _GROUPS if character in group), character)
        group += "".join(chr(ord(member) + _FULL_WIDTH_OFFSET) for member in group if member.isascii())
        table.update({member: group.replace(member, "") for member in group})
    return table


LOOK_ALIKES = _table()
"""Each character's look-alikes, without itself."""
