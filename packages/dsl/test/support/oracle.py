"""Evaluates expressions with CPython, changed only by the differences that docs/expressions.md lists.

Reads {"context", "sources"} from stdin and prints one {"value"} or {"error"} for each source.
"""
import ast
import json
import math
import sys
import warnings

warnings.simplefilter("ignore")
MAX_EXACT = 2**53 - 1
LIST_LIKE = (tuple, range, type({}.keys()), type({}.values()), type({}.items()))


class LargeFloat(float):
    """Prints without ".0", as every whole number does when there is one number type."""

    def __repr__(self):
        return super().__repr__().removesuffix(".0")


def as_json(value):
    if isinstance(value, LIST_LIKE):
        return [as_json(item) for item in value]
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        raise OverflowError("not a JSON number")
    if isinstance(value, float) and value.is_integer():
        return int(value) if abs(value) <= MAX_EXACT else LargeFloat(value)
    if isinstance(value, int) and abs(value) > MAX_EXACT:
        raise OverflowError("not exact as a double")
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise TypeError("keys are strings")
    return value


def not_text(value):
    if isinstance(value, str):
        raise TypeError("no % formatting")
    return value


def as_affixes(value):
    return tuple(value) if isinstance(value, list) else value


def plain_sum(items, start=0):
    """Adds from left to right, as sum() did before Python 3.12."""
    total = not_text(start)
    for item in items:
        total = as_json(total + item)
    return total


def through(function, node):
    return ast.Call(ast.Name(function.__name__, ast.Load()), [node], [])


class Differences(ast.NodeTransformer):
    def visit(self, node):
        node = super().visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_value = isinstance(node, ast.expr) and not isinstance(node, ast.Slice)
        return through(as_json, node) if is_value and is_read else node

    def visit_Attribute(self, node):
        return ast.Subscript(self.visit(node.value), ast.Constant(node.attr), ast.Load())

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod):
            node.left = through(not_text, node.left)
        return node

    def visit_Call(self, node):
        node.args = [self.visit(argument) for argument in node.args]
        node.keywords = [self.visit(keyword) for keyword in node.keywords]
        if isinstance(node.func, ast.Attribute):
            node.func.value = self.visit(node.func.value)
            if node.func.attr in ("startswith", "endswith"):
                node.args = [through(as_affixes, argument) for argument in node.args]
        return node


def outcome(source, names):
    try:
        tree = ast.fix_missing_locations(Differences().visit(ast.parse(source, mode="eval")))
        return {"value": eval(compile(tree, "<expression>", "eval"), names)}
    except Exception as error:
        return {"error": type(error).__name__}


request = json.loads(sys.stdin.buffer.read())
helpers = {function.__name__: function for function in (as_json, not_text, as_affixes)}
names = {**request["context"], **helpers, "sum": plain_sum}
json.dump([outcome(source, names) for source in request["sources"]], sys.stdout)
