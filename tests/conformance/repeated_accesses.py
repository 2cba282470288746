"""Random accesses at small distances from a few locals, which hover at one end of memory.

Few loaded values are used, so a load that cartc wrongly takes to be safe is dropped, with its trap.
A later trap would hide that, so each function is tried from many places around its first trap.
"""
from edges import unknown

ACCESSES = ["i32.load8_u", "i32.load16_u", "i32.load", "i32.store8", "i32.store"] * 2 + ["i64.load"]
LOCALS = ["$a", "$a", "$b"]
# A function's locals are this far short of its addresses.
BIASES = [0] * 5 + [65536, (1 << 30) - 3, 1 << 31, -(1 << 30)]
FUNCTION_COUNT, TRIES = 24, 12


class Function:
    def __init__(self, generator):
        self.random = generator
        self.bias = generator.choice(BIASES)

    def moved(self, local, bias=0):
        distance = bias + self.random.choice([-4, -1, 1, 2, 4])
        constant, negated = (f"(i32.const {value % (1 << 32)})" for value in (distance, -distance))
        return self.random.choice([f"(i32.add (local.get {local}) {constant})",
                                   f"(i32.add {constant} (local.get {local}))",
                                   f"(i32.sub (local.get {local}) {negated})"])

    def access(self):
        local, kind = self.random.choice(LOCALS), self.random.choice(ACCESSES)
        changed = f"(local.tee {self.random.choice(LOCALS)} {self.moved(local)})"
        addresses = [self.moved(local, self.bias)] * 4
        if not self.bias:
            addresses += [f"(local.get {local})"] * 4 + [changed]
        value = self.random.choice([f"(i32.const {self.random.getrandbits(31)})"] * 2 + [changed])
        offset = self.random.choice([0, 1, 2, 4])
        heading = f"{kind} offset={offset} {self.random.choice(addresses)}"
        if kind == "i64.load" and self.random.random() < 0.5:
            return f"(i64.store (i32.const 800) ({heading}))"
        return f"({heading} {value})" if "store" in kind else f"(drop ({heading}))"

    def statement(self, depth):
        def inner():
            return self.statements(depth - 1)
        local, test = self.random.choice(LOCALS), unknown(self.random.randint(0, 1))
        counter = f"$trips{depth}"
        makers = [self.access] * 10
        makers += [lambda: f"(local.set {self.random.choice(LOCALS)} {self.moved(local)})"] * 2
        makers.append(lambda: f"(drop (i32.div_u (i32.const 1) {test}))")
        if depth:
            makers += [
                lambda: f"(if {test} (then {inner()}) (else {inner()}))",
                lambda: f"(block {inner()} (br_if 0 {test}) {inner()})",
                lambda: f"""(local.set {counter} (i32.const 2)) (loop {inner()}
                  (br_if 0 (local.tee {counter} (i32.sub (local.get {counter}) (i32.const 1)))))"""
            ] * 2
        return self.random.choice(makers)()

    def statements(self, depth):
        count = self.random.randint(1, 3 + depth // 2)
        return " ".join(self.statement(depth) for _ in range(count))

    def text(self, number):
        first = self.random.choice([65518, 65518, -4])
        settings = " ".join(
            f"""(local.set {local} (i32.add (i32.and (local.get 0) (i32.const 15))
              {unknown(first + self.random.randint(-2, 2) - self.bias)}))"""
            for local in ("$a", "$b"))
        exports = " ".join(f'(export "{number}.{i}")' for i in range(TRIES))
        return f"""(func {exports} (param i32) (result i32)
          (local $a i32) (local $b i32) (local $trips1 i32) (local $trips2 i32)
          {settings} {self.access()} {self.statements(2)} (local.get $a))"""


def module_text(generator):
    functions = "\n".join(Function(generator).text(i) for i in range(FUNCTION_COUNT))
    # Constants move into offsets only where memory is sure to stay small.
    most_pages = generator.choice(["1", "1", "2", ""])
    return f"""(module (memory (export "memory") 1 {most_pages})
                 (global $zero (mut i32) (i32.const 0)) {functions})"""
