"""Every SIMD instruction on its own, over vectors of edge values."""
from vector_expressions import (LOADS, OPERATORS, RESULTS, SHAPES, Expressions, modules_of, place,
                                store)


class Operands(Expressions):
    """No constants, and never the same vector twice running."""
    later = 0

    def value(self, shape, depth=0):
        self.later ^= 1
        return f"(v128.load {' '.join(place(shape, self.later))})"

    def i32(self, depth):
        return f"(i32.load {' '.join(place('i32x4'))})"


def values(make):
    for operator in OPERATORS:
        yield f"{operator[0]}.{operator[1]}", make.operation(operator, 1)
    for name in LOADS:
        yield name, f"(v128.{name} {' '.join(place('i8x16'))})"
    picks = " ".join(str(make.random.randrange(32)) for _ in range(16))
    yield "shuffle", f"(i8x16.shuffle {picks} {make.value('i8x16')} {make.value('i8x16')})"
    yield "const", make.constant("i8x16")
    for shape, width in SHAPES.items():
        vector, lane = make.value(shape), make.lane(shape)
        for sign in ["_s", "_u"] if width < 32 else [""]:
            scalar = f"({shape}.extract_lane{sign} {make.lane(shape)} {make.value(shape)})"
            yield f"{shape}.extract{sign}", f"({shape if width > 16 else 'i32x4'}.splat {scalar})"
        yield f"{shape}.splat", f"({shape}.splat {scalar})"
        yield f"{shape}.replace", f"({shape}.replace_lane {lane} {vector} {scalar})"
        if shape[0] == "i":
            offset, address = place("i8x16")
            yield f"{shape}.load", f"(v128.load{width}_lane {offset} {lane} {address} {vector})"
            sparse = f"({shape}.replace_lane {lane} (v128.const i64x2 0 0) {scalar})"
            for test, operand in (f"{shape}.bitmask", vector), (f"{shape}.all_true", vector), \
                    ("v128.any_true", sparse):
                yield f"{shape}:{test}", f"(i32x4.splat ({test} {operand}))"


def module_texts(generator):
    make = Operands(generator)
    statements = [(name, store(value)) for name, value in values(make)]
    statements += [(f"{shape}.store", f"(v128.store{SHAPES[shape]}_lane offset={RESULTS} "
                    f"{make.lane(shape)} (local.get $at) {make.value(shape)})")
                   for shape in list(SHAPES)[:4]]
    return modules_of(generator, statements)
