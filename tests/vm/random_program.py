"""Contracts with control flow that no compiler would emit, to show that metering is exact.

The message's first four bytes seed the choice at each branch. A countdown ends every loop.
"""

from wasmtime import wat2wasm

_FUNCTIONS = 4
_CHOICE = "(call $choose)"
_MODULE = """(module
  (import "env" "db_write" (func $write (param i32 i32)))
  (memory (export "memory") 1)
  (table {count} {count} funcref) (elem (i32.const 0) {names})
  (global $state (mut i32) (i32.const 0))
  (global $turns (mut i32) (i32.const 50))
  (data (i32.const 16) "\\80\\00\\00\\00\\04\\00\\00\\00\\04\\00\\00\\00")
  (data (i32.const 32) "\\00\\01\\00\\00\\09\\00\\00\\00\\09\\00\\00\\00")
  (data (i32.const 48) "\\00\\02\\00\\00\\00\\10\\00\\00\\00\\00\\00\\00")
  (data (i32.const 256) "{{\\"ok\\":{{}}}}")
  (func (export "interface_version_8"))
  (func (export "allocate") (param i32) (result i32) (i32.const 48))
  (func (export "deallocate") (param i32))
  (func $choose (result i32)
    (global.set $state (i32.add (i32.mul (global.get $state) (i32.const 69069)) (i32.const 1)))
    (i32.rem_u (i32.shr_u (global.get $state) (i32.const 16)) (i32.const 3)))
  (func $again (result i32)
    (global.set $turns (i32.sub (global.get $turns) (i32.const 1)))
    (i32.and (i32.gt_s (global.get $turns) (i32.const 0)) (call $choose)))
  {functions}
  (func (export "instantiate") (export "execute") (param i32 i32 i32) (result i32)
    (global.set $state (i32.load (i32.const 512)))
    (i32.store (i32.const 128) (i32.xor {sum} (global.get $state)))
    (call $write (i32.const 16) (i32.const 16))
    (i32.const 32)))"""


def random_program(rng):
    names = [f"$f{number}" for number in range(_FUNCTIONS)]
    functions = (
        f"(func {name} (result i32) (local {'i32 ' * rng.choice([1, 29, 30, 31, 70])})"
        f" {_Function(rng, number).body(['value'])} (local.get 0))"
        for number, name in enumerate(names)
    )
    total = " ".join(f"(call {name})" for name in names) + " (i32.add)" * (_FUNCTIONS - 1)
    text = _MODULE.format(
        count=_FUNCTIONS, names=" ".join(names), functions="\n".join(functions), sum=total
    )
    return bytes(wat2wasm(text))


class _Function:
    """`labels` lists the enclosing blocks, innermost first, as "plain", "value" or "loop"."""

    def __init__(self, rng, number):
        self.rng = rng
        self.number = number

    def body(self, labels):
        kinds = [self._simple, self._branch, *[self._nested] * (2 if len(labels) < 6 else 0)]
        return " ".join(self.rng.choice(kinds)(labels) for _ in range(self.rng.randint(1, 4)))

    def _simple(self, labels):
        choices = [
            "(nop)",
            "(local.set 0 (i32.add (local.get 0) (i32.const 7)))",
            f"(local.set 0 (select (memory.size) (local.get 0) {_CHOICE}))",
            f"(drop (memory.grow (i32.gt_u (call $again) {_CHOICE})))",
            "(if (i32.eqz (i32.and (global.get $state) (i32.const 0x7F0))) (then (unreachable)))",
        ]
        if self.number:
            callee = self.rng.randrange(self.number)
            choices.append(f"(local.set 0 (call $f{callee}))")
            choices.append(f"(local.set 0 (call_indirect (result i32) (i32.const {callee})))")
        return self.rng.choice(choices)

    def _branch(self, labels):
        depth = self.rng.randrange(len(labels))
        if labels[depth] == "loop":
            back = [f"(br_if {depth} (call $again))", f"(if (call $again) (then (br {depth + 1})))"]
            return self.rng.choice(back)
        alike = [at for at, kind in enumerate(labels) if kind == labels[depth]]
        table = " ".join(map(str, self.rng.choices(alike, k=3)))
        value = "(local.get 0)" if labels[depth] == "value" else ""
        maybe = f"(br_if {depth} {value} {_CHOICE})" + " (drop)" * bool(value)
        leave = [f"(br {depth} {value})", f"(br_table {table} {value} {_CHOICE})"]
        return self.rng.choice([maybe, maybe, maybe, *leave, "(return (local.get 0))"])

    def _nested(self, labels):
        form, kind = self.rng.choice(
            [
                ("(block {0})", "plain"),
                ("(loop {0})", "loop"),
                ("(if {choice} (then {0}))", "plain"),
                ("(if {choice} (then {0}) (else {1}))", "plain"),
                ("(local.set 0 (block (result i32) {0} (i32.const 1)))", "value"),
                ("(local.set 0 (loop (result i32) {0} (i32.const 2)))", "loop"),
                (
                    "(drop (if (result i32) {choice} (then {0} {choice}) (else {1} {choice})))",
                    "value",
                ),
            ]
        )
        inner = [kind, *labels]
        return form.format(self.body(inner), self.body(inner), choice=_CHOICE)
