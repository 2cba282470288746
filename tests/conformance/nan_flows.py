"""Random float code in which NaNs of every kind pass through locals, blocks and calls."""
import edges

TYPES = ["f32", "f64"]
NUMBERS = ["0", "-0", "1", "-2.5", "255", "0x1p-100", "-0x1p100", "0x1p127", "inf", "-inf"]
NANS = ["nan", "-nan", "nan:0x1", "-nan:0x123"]
INTEGERS = [0, 0, 1, -7, 0x7FFFFFFF]
LOCALS_OF_A_TYPE, HELPER_COUNT, EXPORT_COUNT = 3, 14, 6

SUPPORT = edges.CANONICAL + "".join(f"""
  (func $log_{t} (param {t})
    ({t}.store (global.get $next) (local.get 0))
    (global.set $next (i32.and (i32.add (global.get $next) (i32.const 8)) (i32.const 0xFFF8))))
  (global $kept_{t} (mut {t}) ({t}.const -nan:0x77))""" for t in TYPES)


class Function:
    """Of two parameters of one type. A helper also gives that type."""

    def __init__(self, generator, kind, callees, has_result):
        self.random = generator
        self.kind = kind
        self.callees = callees
        self.has_result = has_result
        self.loop_count = 0

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def local(self, t):
        names = [f"${t}_{i}" for i in range(LOCALS_OF_A_TYPE)] + ["0", "1"] * (t == self.kind)
        return self.random.choice(names)

    def integer(self):
        return edges.unknown(self.random.choice(INTEGERS))

    def condition(self, depth):
        t = self.random.choice(TYPES)
        return self.one_of(
            self.integer,
            lambda: f"({t}.{self.random.choice(['lt', 'ne'])} {self.values(t, depth, 2)})",
            lambda: f"(i32.shr_u (i32.reinterpret_f32 {self.value('f32', depth)}) (i32.const 31))")

    def leaf(self, t):
        constant = f"({t}.const {self.random.choice(NUMBERS + NANS)})"
        return self.random.choice([
            constant, f"({t}.convert_i32_s {self.integer()})", f"(global.get $kept_{t})",
            *[f"(local.get {self.local(t)})"] * 4])

    def finite(self, t, depth):
        """Arithmetic on finite numbers, which makes a NaN only by way of overflow or of 0/0."""
        if not depth:
            return self.random.choice([f"({t}.const {self.random.choice(NUMBERS[:-2])})",
                                       f"({t}.convert_i32_s {self.integer()})"])
        if t == "f32" and self.random.random() < 0.15:
            return f"«f32(f32.demote_f64 {self.finite('f64', depth)})»"
        operator = self.random.choice(["add", "sub", "mul", "mul", "div"])
        right = self.finite(t, self.random.randrange(depth))
        return f"«{t}({t}.{operator} {self.finite(t, depth - 1)} {right})»"

    def arithmetic(self, t, depth):
        other = "f32.demote_f64" if t == "f32" else "f64.promote_f32"
        binary = self.random.choice(["add", "sub", "mul", "div", "min", "max"])
        return f"«{t}" + self.one_of(
            *[lambda: f"({t}.{binary} {self.values(t, depth, 2)})"] * 3,
            lambda: f"({t}.{self.random.choice(['sqrt', 'floor'])} {self.value(t, depth)})",
            lambda: f"({other} {self.value(other[-3:], depth)})") + "»"

    def call(self, t, depth):
        numbers = [number for number, kind in enumerate(self.callees) if kind == t]
        if not numbers:
            return self.arithmetic(t, depth)
        number = self.random.choice(numbers)
        if number % 4 == 0 and self.random.random() < 0.5:
            return (f"(call_indirect (param {t} {t}) (result {t}) {self.values(t, depth, 2)} "
                    f"(i32.const {number // 4}))")
        return f"(call $helper{number} {self.values(t, depth, 2)})"

    def block(self, t, depth):
        first, second, test = self.value(t, depth), self.value(t, depth), self.condition(depth)
        return self.random.choice([
            f"(if (result {t}) {test} (then {first}) (else {second}))",
            f"(block (result {t}) (if {test} (then (br 1 {first}))) {second})",
            f"(block (result {t}) (call $log_{t} (br_if 0 {first} {test})) {second})",
            f"(block (result {t}) ({t}.neg (block (result {t}) (br_table 0 1 {first} {test}))))",
            f"(block (result {t} {t}) {first} {second}) drop",
            f"{first} (block (param {t}) (result {t}) {t}.neg)",
        ]).join([f"(block (result {t}) ", ")"])

    def values(self, t, depth, count):
        return " ".join(self.value(t, depth) for _ in range(count))

    def value(self, t, depth):
        if depth <= 0:
            return self.leaf(t)
        depth -= self.random.randint(1, 2)
        return self.one_of(
            *[lambda: self.arithmetic(t, depth)] * 4, *[lambda: self.call(t, depth)] * 3,
            lambda: self.finite(t, 3), lambda: self.block(t, depth), lambda: self.leaf(t),
            lambda: f"({t}.{self.random.choice(['neg', 'abs'])} {self.value(t, depth)})",
            lambda: f"({t}.copysign {self.values(t, depth, 2)})",
            lambda: f"(select {self.values(t, depth, 2)} {self.condition(depth)})",
            lambda: f"(local.tee {self.local(t)} {self.value(t, depth)})")

    def loop(self, depth):
        self.loop_count += 1
        counter = f"$trips{self.loop_count}"
        return f"""(local.set {counter} (i32.const 2)) (loop {self.statements(depth - 1, 3)}
          (br_if 0 (local.tee {counter} (i32.sub (local.get {counter}) (i32.const 1)))))"""

    def statement(self, depth):
        t = self.random.choice(TYPES)
        makers = [lambda: f"(local.set {self.local(t)} {self.value(t, 2)})"] * 3
        makers += [lambda: f"(call $log_{t} {self.value(t, 3)})"] * (1 if self.has_result else 5)
        makers.append(lambda: f"(global.set $kept_{t} {self.value(t, 1)})")
        if depth:
            makers.append(
                lambda: f"(if {self.condition(1)} (then {self.statements(depth - 1, 2)}))")
            makers.append(lambda: self.loop(depth))
        if self.has_result:
            leave = self.random.choice(["return", f"br {3 - depth}"]) if depth == 2 else "return"
            makers.append(lambda: f"(if {self.condition(0)} (then ({leave} {self.result()})))")
        return self.one_of(*makers)

    def statements(self, depth, most):
        return " ".join(self.statement(depth) for _ in range(self.random.randint(most // 2, most)))

    def result(self):
        return self.value(self.kind, self.random.randint(0, 3))

    def text(self, heading):
        t = self.kind
        if self.has_result:
            body = f"{self.statements(2, self.random.choice([0, 1, 3]))} {self.result()}"
        else:
            body = self.statements(2, 16)
        declared = [f"(local ${u}_{i} {u})" for u in TYPES for i in range(LOCALS_OF_A_TYPE)]
        declared += [f"(local $trips{i + 1} i32)" for i in range(self.loop_count)]
        result = f"(result {t})" * self.has_result
        return f"(func {heading} (param {t} {t}) {result} {' '.join(declared)}\n{body})"


def module_texts(generator):
    kinds = [generator.choice(TYPES) for _ in range(HELPER_COUNT)]
    functions = [Function(generator, kind, kinds[:i], True).text(f"$helper{i}")
                 for i, kind in enumerate(kinds)]
    functions += [Function(generator, generator.choice(TYPES), kinds, False).text(f'(export "{i}")')
                  for i in range(EXPORT_COUNT)]
    referenced = " ".join(f"$helper{i}" for i in range(0, HELPER_COUNT, 4))
    marked = f"""(module (memory (export "memory") 1) (table funcref (elem {referenced}))
      (global $zero (mut i32) (i32.const 0)) (global $next (mut i32) (i32.const 0))
      {SUPPORT} {' '.join(functions)})"""
    return edges.both_forms(marked)
