"""Random SIMD expressions over edge constants, each worked out for many vectors of edge values."""
import edges

SHAPES = {"i8x16": 8, "i16x8": 16, "i32x4": 32, "i64x2": 64, "f32x4": 32, "f64x2": 64}
EXPRESSION_COUNT, VECTOR_COUNT = 3, 24
TABLE_SIZE, RESULTS = 16 * (VECTOR_COUNT + 1), 8192
ORDERS = "lt gt le ge"


def signed(names):
    return " ".join(f"{name}_{sign}" for name in names.split() for sign in "su")


def widening(shape, narrow):
    """Rows for what makes a shape from the one whose lanes are half as wide."""
    halves = [f"{half}_{narrow}" for half in ("low", "high")]
    return [(shape, signed(" ".join(f"{verb}_{half}" for half in halves)), [narrow] * count)
            for verb, count in (("extend", 1), ("extmul", 2))]


# The result's shape, the names, and the operands' shapes.
ROWS = [
    *[(s, "abs neg", [s]) for s in SHAPES], *[(s, "eq ne", [s, s]) for s in SHAPES],
    *[(s, "add sub", [s, s]) for s in SHAPES], *[(s, "mul", [s, s]) for s in list(SHAPES)[1:]],
    *[(s, signed(f"{ORDERS} min max"), [s, s]) for s in ("i8x16", "i16x8", "i32x4")],
    *[(s, signed("add_sat sub_sat") + " avgr_u", [s, s]) for s in ("i8x16", "i16x8")],
    *[(s, "shl shr_s shr_u", [s, "i32"]) for s in list(SHAPES)[:4]],
    *[(s, f"{ORDERS} div min max pmin pmax", [s, s]) for s in ("f32x4", "f64x2")],
    *[(s, "sqrt ceil floor trunc nearest", [s]) for s in ("f32x4", "f64x2")],
    *widening("i16x8", "i8x16"), *widening("i32x4", "i16x8"), *widening("i64x2", "i32x4"),
    ("i8x16", "popcnt", ["i8x16"]), ("i8x16", "swizzle", ["i8x16"] * 2),
    ("i8x16", signed("narrow_i16x8"), ["i16x8"] * 2),
    ("i16x8", signed("narrow_i32x4"), ["i32x4"] * 2), ("i16x8", "q15mulr_sat_s", ["i16x8"] * 2),
    ("i16x8", signed("extadd_pairwise_i8x16"), ["i8x16"]),
    ("i32x4", signed("extadd_pairwise_i16x8"), ["i16x8"]), ("i32x4", "dot_i16x8_s", ["i16x8"] * 2),
    ("i32x4", signed("trunc_sat_f32x4"), ["f32x4"]),
    ("i32x4", "trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero", ["f64x2"]),
    ("i64x2", "lt_s gt_s le_s ge_s", ["i64x2"] * 2),
    ("f32x4", signed("convert_i32x4"), ["i32x4"]), ("f32x4", "demote_f64x2_zero", ["f64x2"]),
    ("f64x2", signed("convert_low_i32x4"), ["i32x4"]), ("f64x2", "promote_low_f32x4", ["f32x4"]),
    ("v128", "not", ["i32x4"]), ("v128", "and or xor andnot", ["f32x4", "i32x4"]),
    ("v128", "bitselect", ["f64x2", "f64x2", "i8x16"]),
]
OPERATORS = [(shape, name, operands) for shape, names, operands in ROWS for name in names.split()]
ARITHMETIC = set("add sub mul div min max sqrt ceil floor trunc nearest demote_f64x2_zero "
                 "promote_low_f32x4".split())
LOADS = f"{signed('load8x8 load16x4 load32x2')} load32_zero load64_zero".split() + [
    f"load{width}_splat" for width in (8, 16, 32, 64)]


def lanes(generator, shape, count):
    bits = edges.float_bits if shape[0] == "f" else edges.integer_bits
    return [bits(generator, SHAPES[shape]) for _ in range(count * 128 // SHAPES[shape])]


def place(shape, later=0):
    """An offset and an address, for this trip's vector of that shape or the one after it."""
    return f"offset={list(SHAPES).index(shape) * TABLE_SIZE + 16 * later}", "(local.get $at)"


class Expressions:
    def __init__(self, generator):
        self.random = generator

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def lane(self, shape):
        return self.random.randrange(128 // SHAPES[shape])

    def constant(self, shape):
        values = lanes(self.random, shape, 1)
        values = self.random.choice([values, values[:1] * len(values)])
        return f"(v128.const i{shape[1:]} {' '.join(map(str, values))})"

    def loaded(self, shape):
        return f"(v128.load {' '.join(place(shape, self.random.randint(0, 1)))})"

    def scalar(self, shape, depth):
        sign = self.random.choice(["_s", "_u"]) if SHAPES[shape] < 32 else ""
        return f"({shape}.extract_lane{sign} {self.lane(shape)} {self.value(shape, depth)})"

    def i32(self, depth):
        shape = self.random.choice(list(SHAPES)[:4])
        test = self.random.choice([f"{shape}.bitmask", f"{shape}.all_true", "v128.any_true"])
        return self.one_of(lambda: f"(i32.const {edges.integer_bits(self.random, 8)})",
                           lambda: self.scalar("i8x16", depth),
                           lambda: f"({test} {self.value(shape, depth)})")

    def operation(self, operator, depth):
        shape, name, operands = operator
        values = " ".join(self.i32(depth - 1) if operand == "i32" else
                          self.value(operand, depth - 1) for operand in operands)
        text = f"({shape}.{name} {values})"
        return f"«{shape}{text}»" if shape[0] == "f" and name in ARITHMETIC else text

    def choice(self, depth):
        """Between the very vectors that were compared, or constants."""
        shape = self.random.choice(["f32x4", "f64x2"])
        operands = [self.value(shape, depth - 1) for _ in range(2)]
        arms = [self.random.choice([operand, operand, self.constant(shape)])
                for operand in self.random.sample(operands, 2)]
        test = f"({shape}.{self.random.choice(ORDERS.split())} {' '.join(operands)})"
        return f"(v128.bitselect {' '.join(arms)} {test})"

    def rearrangement(self, depth):
        shape = self.random.choice(list(SHAPES))
        offset, address = place(shape)
        picks = " ".join(str(self.random.randrange(32)) for _ in range(16))
        inner = self.value(shape, depth - 1)
        return self.one_of(
            lambda: f"(i8x16.shuffle {picks} {inner} {self.loaded(shape)})",
            lambda: f"({shape}.splat {self.scalar(shape, depth - 1)})",
            lambda: f"({shape}.replace_lane {self.lane(shape)} {inner} {self.scalar(shape, 0)})",
            lambda: f"(i32x4.splat {self.i32(depth - 1)})",
            lambda: f"(v128.{self.random.choice(LOADS)} {offset} {address})",
            lambda: f"(v128.load{SHAPES[shape]}_lane {offset} {self.lane(shape)} {address} {inner})"
        )

    def any_value(self, operators, depth):
        return self.one_of(*[lambda: self.operation(self.random.choice(operators), depth)] * 8,
                           lambda: self.choice(depth), lambda: self.rearrangement(depth))

    def value(self, shape, depth):
        if depth <= 0 or self.random.random() < 0.4:
            return self.random.choice([self.loaded, self.loaded, self.constant])(shape)
        return self.any_value([row for row in OPERATORS if row[0] == shape], depth)


def store(value):
    return f"(v128.store offset={RESULTS} (local.get $at) {value})"


def modules_of(generator, statements):
    """Both forms of a module with an export for each statement, which runs it for every vector."""
    tables = [edges.data_segment(i * TABLE_SIZE, lanes(generator, shape, VECTOR_COUNT + 1), width)
              for i, (shape, width) in enumerate(SHAPES.items())]
    functions = [f"""(func (export "{name}") (local $at i32)
      (loop {statement}
        (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16)))
                         (i32.const {16 * VECTOR_COUNT})))))""" for name, statement in statements]
    return edges.both_forms(f"""(module (memory (export "memory") 1) {' '.join(tables)}
                                {edges.CANONICAL_VECTORS} {' '.join(functions)})""")


def random_value(generator):
    floats = [row for row in OPERATORS if row[2][0][0] == "f"]
    return Expressions(generator).any_value(generator.choice([OPERATORS, OPERATORS, floats]),
                                            generator.randint(1, 3))


def module_texts(generator):
    return modules_of(generator,
                      [(i, store(random_value(generator))) for i in range(EXPRESSION_COUNT)])
