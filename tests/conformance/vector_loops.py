"""Random loops over arrays, with branches and with values that are kept from trip to trip.

The arrays often overlap, and a kept value is sometimes not what memory holds.
"""

SIZES = {1: ("load8_u", "store8"), 2: ("load16_s", "store16"), 4: ("load", "store")}
FUNCTION_COUNT = 16


class Writer:
    def __init__(self, generator):
        self.pick = generator.choice
        self.trips = self.pick([1, 2, 3, 40, 131])
        self.readable = ["$i"]

    def access(self, which, index="(local.get $i)", size=None, start=None):
        size = size or self.pick([1, 1, 1, 2, 4])
        start = start or self.start(size)
        return (f"i32.{SIZES[size][which]} "
                f"(i32.add (i32.mul {index} (i32.const {size})) (i32.const {start}))")

    def start(self, size):
        near_end = 65536 - size * self.trips + self.pick([0, 0, 1])
        return self.pick([1000, 1001, 1004, 2000, 3000, 4000] * 6 + [near_end])

    def value(self, depth=2):
        if not depth:
            return self.pick([f"({self.access(0)})", f"(local.get {self.pick(self.readable)})"])
        operator = self.pick(["add", "xor", "and", "lt_u", "sub"])
        return f"(i32.{operator} {self.value(self.pick([0, depth - 1]))} {self.value(0)})"

    def statements(self, depth):
        def few(most=3):
            return f"(i32.and {self.value(1)} (i32.const {most}))"

        def inner():
            return self.statements(depth + 1)
        local = self.pick(["$a", "$b"])
        makers = [lambda: f"({self.access(1)} {self.value(1)})",
                  lambda: f"(local.set {local} {self.value(1)})",
                  lambda: f"({self.access(1)} (i32.add (local.tee {local} {self.value(0)}) "
                          f"(local.get {local})))"]
        if depth:
            makers.append(lambda: f"(br_if {self.pick(range(depth))} {few(1)})")
        if depth < 2:
            makers += [lambda: f"(if {few(1)} (then {inner()}) (else {self.pick(['', inner()])}))",
                       lambda: f"(block {inner()} {self.pick(['', f'(br {depth})'])})",
                       lambda: f"(block (block (br_table 1 0 {depth + 1} {few()})) {inner()})"]
        return " ".join(self.pick(makers)() for _ in range(self.pick([1, 2])))

    def function(self, number):
        size, start = self.pick(list(SIZES)), self.pick([1000, 2000, 5000, 5000])

        def kept(index):
            return f"({self.access(0, index, size, start)})"
        keeps = self.pick([False, True])
        self.readable += ["$old", "$older"] * keeps
        firsts = f"(local.set $a {self.value(0)})" + self.pick(["", "(local.set $b (i32.const 9))"])
        self.readable += ["$a"] * 3 + ["$b"]
        return f"""(func (export "{number}") (result i32 i32 i32 i32)
          (local $i i32) (local $a i32) (local $b i32) (local $old i32) (local $older i32)
          (local.set $old {kept("(i32.const -1)")})
          (local.set $older {kept(f"(i32.const {self.pick([-2, -2, -2, 7])})")})
          (loop {firsts} {self.statements(0)}
            (local.set $older (local.get $old)) (local.set $old {kept("(local.get $i)")})
            (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))
                             (i32.const {self.trips}))))
          (local.get $a) (local.get $b) (local.get $old) (local.get $older))"""


def module_text(generator):
    noise = "".join(f"\\{byte:02x}" for byte in generator.randbytes(6000))
    functions = "\n".join(Writer(generator).function(i) for i in range(FUNCTION_COUNT))
    return f"""(module (memory (export "memory") 1) (data (i32.const 0) "{noise}") {functions})"""
