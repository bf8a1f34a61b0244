"""Every instruction that computes, loads or stores, with the types of its operands and result."""

from typing import NamedTuple

INTEGERS, FLOATS = ("i32", "i64"), ("f32", "f64")


class Instruction(NamedTuple):
    name: str
    operands: tuple[str, ...]
    result: str | None


def _signed(*names):
    return [f"{name}_{sign}" for name in names for sign in "su"]


def _shapes(kind):
    """Yield names, operands and result for the instructions that start with this type."""
    one, two = (kind,), (kind, kind)
    widths = {"i32": (8, 16), "i64": (8, 16, 32)}.get(kind, ())
    yield ["load", *_signed(*(f"load{bits}" for bits in widths))], ("i32",), kind
    yield ["store", *(f"store{bits}" for bits in widths)], ("i32", kind), None
    other_family = FLOATS if kind in INTEGERS else INTEGERS
    (twin,) = (other for other in other_family if other[1:] == kind[1:])
    yield [f"reinterpret_{twin}"], (twin,), kind
    if kind in INTEGERS:
        yield ["clz", "ctz", "popcnt", *(f"extend{bits}_s" for bits in widths)], one, kind
        yield ["add", "sub", "mul", "and", "or", "xor", "shl", "rotl", "rotr"], two, kind
        yield _signed("div", "rem", "shr"), two, kind
        yield ["eqz"], one, "i32"
        yield ["eq", "ne", *_signed("lt", "gt", "le", "ge")], two, "i32"
        for source in FLOATS:
            yield _signed(f"trunc_{source}", f"trunc_sat_{source}"), (source,), kind
    else:
        yield ["abs", "neg", "ceil", "floor", "trunc", "nearest", "sqrt"], one, kind
        yield ["add", "sub", "mul", "div", "min", "max", "copysign"], two, kind
        yield ["eq", "ne", "lt", "gt", "le", "ge"], two, "i32"
        for source in INTEGERS:
            yield _signed(f"convert_{source}"), (source,), kind


INSTRUCTIONS = [
    *(
        Instruction(f"{kind}.{name}", operands, result)
        for kind in INTEGERS + FLOATS
        for names, operands, result in _shapes(kind)
        for name in names
    ),
    Instruction("i32.wrap_i64", ("i64",), "i32"),
    *(Instruction(name, ("i32",), "i64") for name in _signed("i64.extend_i32")),
    Instruction("f32.demote_f64", ("f64",), "f32"),
    Instruction("f64.promote_f32", ("f32",), "f64"),
    Instruction("select", ("i32", "i32", "i32"), "i32"),
]
