"""Random float expressions over edge constants, each worked out for many pairs of edge values.

They favour what C compilers rewrite: constant zeros, however they arise, and choices between the
very values that were compared.
"""
import edges

TYPES = ["f32", "f64"]
LOCALS = ["x", "y", "unset", "first", "second"]
CASTS = {"f32": "f32.demote_f64", "f64": "f64.promote_f32"}
EXPRESSION_COUNT, PAIR_COUNT = 2, 96
TABLES = {(name, t): 1024 * i for i, (name, t) in enumerate((n, t) for n in "xy" for t in TYPES)}
RESULTS = 8192


def width(t):
    return int(t[1:])


def cast(value, given, wanted):
    return value if given == wanted else f"«{wanted}({CASTS[wanted]} {value})»"


class Expressions:
    def __init__(self, generator):
        self.random = generator

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def zero(self, t):
        bits = f"i{t[1:]}"
        return self.random.choice([f"({t}.const 0)", f"({t}.const -0)"] * 3 + [
            f"(local.get $unset_{t})", f"({t}.neg (local.get $unset_{t}))",
            f"({t}.convert_i32_s (i32.const 0))", f"({t}.ceil ({t}.const -0.5))",
            f"({t}.reinterpret_{bits} ({bits}.const {1 << width(t) - 1}))"])

    def variable(self, t):
        given = self.random.choice([t, t, t, *TYPES])
        return cast(f"(local.get ${self.random.choice('xy')}_{given})", given, t)

    def integer(self, bits, depth):
        t, sign = self.random.choice(TYPES), self.random.choice("su")
        whole = f"({bits}.reinterpret_f{bits[1:]} {self.variable('f' + bits[1:])})"
        return self.one_of(
            lambda: whole, lambda: f"({bits}.and {whole} ({bits}.const 255))",
            *[lambda: f"({bits}.trunc_sat_{t}_{sign} {self.value(t, depth)})"] * 2)

    def echo(self, operand, given, wanted):
        """A compared value, or one that is nearly it."""
        if not operand:
            return self.zero(wanted)
        same = cast(operand, given, wanted)
        return self.random.choice([same] * 6 + [f"({wanted}.neg {same})", f"({wanted}.abs {same})",
                                                self.zero(wanted)])

    def choice(self, t, depth):
        compared = self.random.choice([t, t, *TYPES])
        operands = [self.value(compared, depth - 1),
                    self.one_of(lambda: None, lambda: self.value(compared, depth - 1))]
        self.random.shuffle(operands)
        sides = " ".join(operand or self.zero(compared) for operand in operands)
        test = f"({compared}.{self.random.choice('lt gt le ge lt gt eq ne'.split())} {sides})"
        test = self.random.choice([test, test, f"(i32.eqz {test})"])
        first, second = self.random.sample([self.echo(x, compared, t) for x in operands], 2)
        return self.random.choice([f"(select {first} {second} {test})",
                                   f"(if (result {t}) {test} (then {first}) (else {second}))"])

    def clamp(self, t, depth):
        """As compilers write it, with locals. One inside another overwrites them."""
        def side(name):
            kept = f"(local.tee ${name}_{t} {self.value(t, depth - 1)})"
            zeros = self.zero(t), self.zero(t)
            return self.random.choice([(kept, f"(local.get ${name}_{t})")] * 4 + [zeros])
        chosen, compared = zip(side("first"), side("second"))
        sides = " ".join(self.random.sample(compared, 2))
        relation = self.random.choice("lt gt lt gt le ge".split())
        return f"(select {' '.join(chosen)} ({t}.{relation} {sides}))"

    def value(self, t, depth):
        if depth <= 0:
            constant = edges.float_text(edges.float_bits(self.random, width(t)), width(t))
            return self.random.choice([self.variable(t)] * 4 +
                                      [self.zero(t), f"({t}.const {constant})"])

        def inner(kind=t):
            return self.value(kind, depth - self.random.randint(1, 2))
        binary = self.random.choice("add sub sub mul div min max min max".split())
        unary = self.random.choice("sqrt ceil floor trunc nearest".split())
        bits, other = self.random.choice(["i32", "i64"]), CASTS[t][-3:]
        return self.one_of(
            *[lambda: self.choice(t, depth - 1)] * 3, *[lambda: self.clamp(t, depth)] * 2,
            *[lambda: f"«{t}({t}.{binary} {inner()} {inner()})»"] * 3,
            *[lambda: f"«{t}({t}.{binary} "
              f"{' '.join(self.random.sample([inner(), self.zero(t)], 2))})»"] * 2,
            lambda: f"«{t}({t}.{unary} {inner()})»", lambda: cast(inner(other), other, t),
            lambda: f"({t}.{self.random.choice(['neg', 'abs'])} {inner()})",
            lambda: f"({t}.copysign {inner()} {inner()})",
            lambda: f"({t}.convert_{bits}_{self.random.choice('su')} "
                    f"{self.integer(bits, depth - 1)})")


def element(t):
    return f"(i32.mul (local.get $i) (i32.const {width(t) // 8}))"


def function(generator, number):
    t = generator.choice(TYPES)
    value = Expressions(generator).value(t, generator.randint(1, 3))
    used = [(name, u) for name, u in TABLES if f"${name}_{u}" in value]
    loads = " ".join(f"(local.set ${name}_{u} ({u}.load offset={TABLES[name, u]} {element(u)}))"
                     for name, u in used)
    declared = " ".join(f"(local ${name}_{u} {u})" for name in LOCALS for u in TYPES)
    # The first is a counted loop, which may be vectorised.
    count = generator.choice([f"(i32.const {PAIR_COUNT})",
                              f"(i32.add (memory.size) (i32.const {PAIR_COUNT - 1}))"])
    return f"""(func (export "{number}") (local $i i32) {declared}
      (loop {loads} ({t}.store offset={RESULTS} {element(t)} {value})
        (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) {count}))))"""


def module_texts(generator):
    tables = [edges.data_segment(
        address, [edges.float_bits(generator, width(t)) for _ in range(PAIR_COUNT)], width(t))
        for (_, t), address in TABLES.items()]
    functions = [function(generator, i) for i in range(EXPRESSION_COUNT)]
    return edges.both_forms(f"""(module (memory (export "memory") 1) {' '.join(tables)}
                                {edges.CANONICAL} {' '.join(functions)})""")
