"""Random counted loops that run near the edges of memory, which wasm-opt hardly ever makes."""

LOADS = ["i32.load", "i32.load8_u", "i32.load8_s", "i32.load16_u"]
STORES = ["i32.store", "i32.store8", "i32.store16"]
TESTS = ["ne", "lt_u", "lt_s", "gt_u", "gt_s", "le_u"]
EDGES = [0, 65536, 131072, 1 << 31]
FUNCTION_COUNT = 16


def constant(value):
    return f"(i32.const {value % (1 << 32)})"


def access(generator, kinds, start, trips, step):
    """An instruction and its address, which often ends just inside or just outside memory."""
    scale = generator.choice([1, 1, 2, 4, -1])
    offset = generator.choice([0, 0, 3, 1000])
    span = scale * step * (trips - 1)
    if generator.random() < 0.8:
        first = generator.randrange(20000, 40000)
    else:
        first = generator.choice(EDGES) - generator.choice([0, span]) + generator.randint(-5, 1)
        first -= generator.choice([0, offset])
    moving = f"(i32.mul (local.get $i) {constant(scale)})"
    return (f"{generator.choice(kinds)} offset={offset} "
            f"(i32.add {moving} {constant(first - scale * start)})")


def loop_function(generator, number):
    step = generator.choice([1, 1, 2, 3, 4, -1, -4])
    trips = generator.choice([1, 2, 17, 100, 300])
    start = generator.choice([0, 0, 50, -trips * step, (1 << 31) - 40, -40])
    limit = start + trips * step + generator.choice([0, 0, 0, 1])

    def load():
        return f"({access(generator, LOADS, start, trips, step)})"
    body = [generator.choice([
        f"({access(generator, STORES, start, trips, step)} (i32.add {load()} (local.get $i)))",
        f"({access(generator, STORES, start, trips, step)} (local.get $i))",
        f"(local.set $sum (i32.add (local.get $sum) {load()}))",
        f"(drop {load()})",
    ]) for _ in range(generator.randint(1, 3))]
    sides = [f"(local.tee $i (i32.add (local.get $i) {constant(step)}))", constant(limit)]
    generator.shuffle(sides)
    # The C compiler sees the start as a constant in half of the functions.
    unknown = "(global.get $zero)" if number % 2 else constant(0)
    return f"""(func (export "loop{number}") (result i32 i32) (local $i i32) (local $sum i32)
      (drop (memory.grow {constant(generator.random() < 0.3)}))
      (local.set $i (i32.add {unknown} {constant(start)}))
      (loop {' '.join(body)} (br_if 0 (i32.{generator.choice(TESTS)} {' '.join(sides)})))
      (local.get $i) (local.get $sum))"""


def module_text(generator):
    noise = "".join(f"\\{byte:02x}" for byte in generator.randbytes(20000))
    functions = "\n".join(loop_function(generator, i) for i in range(FUNCTION_COUNT))
    return f"""(module (memory (export "memory") 1) (global $zero (mut i32) (i32.const 0))
      (data (i32.const 20000) "{noise}") {functions})"""
