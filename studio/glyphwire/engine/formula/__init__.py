"""The formula language: `syntax` parses an expression, and `compiler` checks its types and writes Python for it.

No text of the user's enters that Python: names become numbered variables, and literals are passed in as values.
"""

from glyphwire.engine.formula.errors import FormulaError
from glyphwire.engine.formula.functions import FUNCTIONS, Function
from glyphwire.engine.formula.node import formula_spec

__all__ = ["FUNCTIONS", "FormulaError", "Function", "formula_spec"]
