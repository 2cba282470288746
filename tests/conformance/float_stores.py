"""Random runs of float stores, among other accesses that may or may not touch the same bytes.

A store that is made too late shows in what is loaded, and one that misses its test leaves a NaN.
"""
import edges
from edges import unknown

TYPES = ["f32", "f64"]
OTHER_LOADS = ["i32.load8_u", "i32.load", "f32.load", "f64.load", "i64.load"]
OTHER_STORES = ["i32.store8", "i32.store", "i64.store"]
FUNCTION_COUNT = 12
# The first is made long enough to be cut into parts.
LONG_RUN, LONG_SHARE = 1000, 0.2
SOURCES = {"f32": 1024, "f64": 2048}
SOURCE_COUNT, TARGET, LOG = 64, 4096, 8192


class Function:
    def __init__(self, generator):
        self.random = generator
        self.usual_type = generator.choice(TYPES)
        self.size = int(self.usual_type[1:]) // 8
        self.log_count = 0
        self.in_loop = False

    def place(self):
        local = self.random.choice(["$a"] * 7 + ["$b"])
        distance = self.random.randrange(-2, 3) * self.size
        offset = self.random.randrange(4) * self.size + self.random.choice([0] * 8 + [1, 3])
        return f"offset={offset} (i32.add (local.get {local}) (i32.const {distance}))"

    def operand(self, t):
        width = int(t[1:])
        source = SOURCES[t] + self.random.randrange(SOURCE_COUNT) * width // 8
        constant = f"({t}.const {edges.float_text(edges.float_bits(self.random, width), width)})"
        return self.random.choice(
            [f"({t}.load (i32.const {source}))"] * (not self.in_loop) + [constant] +
            [f"({t}.load {self.place()})", *[f"(local.get ${t}_{self.random.randrange(3)})"] * 3])

    def computed(self, t):
        operator = self.random.choice(["add", "sub", "mul", "div"])
        value = f"«{t}({t}.{operator} {self.operand(t)} {self.operand(t)})»"
        return self.random.choice([value] * 4 + [f"(local.tee ${t}_0 {value})",
                                                 f"(local.tee ${t}_1 (local.tee ${t}_0 {value}))"])

    def float_store(self):
        t = self.random.choice([self.usual_type] * 8 + TYPES)
        return f"({t}.store {self.place()} {self.computed(t)})"

    def logged(self, t, value):
        self.log_count += 1
        return f"({t}.store (i32.const {LOG + 8 * self.log_count}) {value})"

    def other_load(self):
        load = self.random.choice(OTHER_LOADS)
        value = f"({load} {self.place()})"
        if load[0] == "f":
            return f"(local.set ${load[:3]}_2 {value})"
        wide = value if load == "i64.load" else f"(i64.extend_i32_u {value})"
        return f"(local.set $sum (i64.add (local.get $sum) {wide}))"

    def other_store(self):
        store = self.random.choice(OTHER_STORES)
        return f"({store} {self.place()} ({store[:3]}.const {self.random.getrandbits(31)}))"

    def loop(self):
        self.in_loop = True
        body = self.statements(self.random.randint(2, 4), is_plain=True)
        self.in_loop = False
        stride = self.size * self.random.choice([1, 1, 4])
        return f"""(local.set $trips {unknown(self.random.choice([1, 3, 20]))}) (loop {body}
          (local.set $a (i32.add (local.get $a) (i32.const {stride})))
          (br_if 0 (local.tee $trips (i32.sub (local.get $trips) (i32.const 1)))))"""

    def statement(self, is_plain):
        t, test = self.random.choice(TYPES), unknown(self.random.randint(0, 1))
        makers = [self.float_store] * 14 + [self.other_load] * 2 + [self.other_store]
        if not is_plain:
            makers += [
                self.loop, lambda: self.logged(t, f"(local.get ${t}_{self.random.randrange(2)})"),
                lambda: self.logged("i64", "(call $peek (local.get $a))"),
                lambda: f"(block {self.float_store()} (br_if 0 {test}) {self.float_store()})",
                lambda: "(memory.copy (local.get $b) (local.get $a) (i32.const 16))",
                lambda: "(local.set $a (i32.add (local.get $a) (i32.const 4)))"]
        return self.random.choice(makers)()

    def statements(self, count, is_plain=False):
        return " ".join(self.statement(is_plain) for _ in range(count))

    def text(self, number, is_long):
        names = [(t, i) for t in TYPES for i in range(3)]
        declared = " ".join(f"(local ${t}_{i} {t})" for t, i in names)
        settings = " ".join(
            f"(local.set ${t}_{i} ({t}.load {unknown(SOURCES[t] + 8 * (number + i))}))"
            for t, i in names)
        start = self.random.choice([TARGET] * 9 + [65536 - 32])
        body = self.statements(LONG_RUN if is_long else self.random.randint(2, 12), is_long)
        return f"""(func (export "{number}") (result i64)
          (local $a i32) (local $b i32) (local $trips i32) (local $sum i64) {declared} {settings}
          (local.set $a {unknown(start)}) (local.set $b {unknown(start + self.random.randrange(9))})
          {body} (local.get $sum))"""


def module_texts(generator):
    has_long = generator.random() < LONG_SHARE
    functions = "\n".join(Function(generator).text(i, has_long and not i)
                          for i in range(FUNCTION_COUNT))
    data = "\n".join(
        edges.data_segment(start, [edges.float_bits(generator, width) for _ in range(count)], width)
        for start, width, count in [(SOURCES["f32"], 32, SOURCE_COUNT),
                                    (SOURCES["f64"], 64, SOURCE_COUNT), (TARGET - 16, 32, 200)])
    return edges.both_forms(f"""(module (memory (export "memory") 1 1) {data}
      (global $zero (mut i32) (i32.const 0)) {edges.CANONICAL}
      (func $peek (param i32) (result i64) (i64.load (local.get 0))) {functions})""")
