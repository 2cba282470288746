"""Random functions that are long enough for cartc to cut into parts, with every way out of one."""

TYPES = ["i32", "i64", "f64"]
LOCAL_COUNT = 120
FUNCTION_COUNT = 2


class Writer:
    def __init__(self, generator, results):
        self.generator = generator
        self.results = results
        self.serial = 0

    def local(self):
        """Most are named only near one another."""
        near = self.serial // 8 + self.generator.randrange(3)
        return self.generator.choice([near % LOCAL_COUNT] * 4 + [self.generator.randrange(4)])

    def value(self, kind="i32"):
        local = self.local()
        read = {"i32": "(local.get {})", "i64": "(i32.wrap_i64 (local.get {}))",
                "f64": "(i32.trunc_sat_f64_s (local.get {}))"}[TYPES[local % 3]].format(local)
        mixed = (f"(i32.add (i32.rotl {read} (i32.const 5)) "
                 f"(i32.load offset={4 * self.generator.randrange(64)} (i32.const 0)))")
        return {"i32": "{}", "i64": "(i64.extend_i32_s {})",
                "f64": "(f64.convert_i32_s {})"}[kind].format(mixed)

    def one_in(self, count):
        return f"(i32.eqz (i32.rem_u {self.value()} (i32.const {count})))"

    def statement(self, labels):
        self.serial += 1
        dice, local = self.generator.random(), self.local()
        if dice < 0.45:
            return f"(local.set {local} {self.value(TYPES[local % 3])})"
        if dice < 0.8:
            return f"(i32.store (i32.const {4 * self.generator.randrange(64)}) {self.value()})"
        if dice < 0.92:
            return f"(if {self.one_in(2)} (then {self.statement(labels)}))"
        if dice < 0.96 and labels:
            return f"(br_if {self.generator.choice(labels)} {self.one_in(37)})"
        if dice < 0.98 and labels:
            targets = " ".join(self.generator.choices(labels, k=2))
            return f"(block (br_table {targets} 0 (i32.rem_u {self.value()} (i32.const 97))))"
        return f"(if {self.one_in(211)} (then (return {' '.join(map(self.value, self.results))})))"

    def run(self, labels, depth):
        """Statements, some of them in blocks and loops. A loop counts its trips in memory."""
        def plain():
            return " ".join(self.statement(labels) for _ in range(self.generator.randrange(150)))
        if not depth:
            return plain() + plain()
        label, trips = f"$at{depth}", f"(i32.const {1000 + 4 * depth})"
        inner = self.run([*labels, label], depth - 1)
        count = f"""(i32.store {trips} (i32.add (i32.load {trips}) (i32.const 1)))
                    (if (i32.gt_u (i32.load {trips}) (i32.const 3)) (then (br $after{depth})))"""
        return plain() + self.generator.choice([
            f"(block {label} {inner})",
            f"(block $after{depth} (loop {label} {count} {inner} (br {label})))",
        ]) + plain()


def function(generator, number):
    writer = Writer(generator, generator.choice([[], ["i32"], ["i64", "f64"]]))
    types = [TYPES[i % 3] for i in range(LOCAL_COUNT)]
    return f"""(func (export "{number}") (param i32 i64) (result {' '.join(writer.results)})
      (local {' '.join(types[2:])}) {writer.run([], 4)}
      {' '.join(map(writer.value, writer.results))})"""


def module_text(generator):
    noise = "".join(f"\\{byte:02x}" for byte in generator.randbytes(256))
    functions = "\n".join(function(generator, i) for i in range(FUNCTION_COUNT))
    return f'(module (memory (export "memory") 1) (data (i32.const 0) "{noise}") {functions})'
