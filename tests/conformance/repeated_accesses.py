"""Random accesses through a few locals that hover at the end of memory.

Few loaded values are used, so a load that cartc wrongly takes to be safe is dropped, with its trap.
"""

ACCESSES = ["i32.load8_u", "i32.load16_u", "i32.load", "i32.store8", "i32.store"] * 2 + ["i64.load"]
LOCALS = ["$a", "$a", "$b"]
FUNCTION_COUNT = 40


def unknown(value):
    return f"(i32.add (global.get $zero) (i32.const {value}))"


def moved(generator, local):
    return f"(i32.add (local.get {local}) (i32.const {generator.choice([-4, 1, 2, 4])}))"


def access(generator):
    local, kind = generator.choice(LOCALS), generator.choice(ACCESSES)
    address, value = f"(local.get {local})", "(i32.const 7)"
    if generator.random() < 0.1:
        address = f"(local.tee {local} {moved(generator, local)})"
    if generator.random() < 0.3:
        value = f"(local.tee {local} {moved(generator, local)})"
    heading = f"{kind} offset={generator.choice([0, 1, 2, 4])} {address}"
    if kind == "i64.load" and generator.random() < 0.5:
        return f"(i64.store (i32.const 8) ({heading}))"
    return f"({heading} {value})" if "store" in kind else f"(drop ({heading}))"


def statement(generator, depth):
    def inner():
        return statements(generator, depth - 1)
    local, test = generator.choice(LOCALS), unknown(generator.randint(0, 1))
    counter = f"$trips{depth}"
    makers = [lambda: access(generator)] * 5
    makers.append(lambda: f"(local.set {local} {moved(generator, local)})")
    if depth:
        makers += [
            lambda: f"(if {test} (then {inner()}) (else {inner()}))",
            lambda: f"(block {inner()} (br_if 0 {test}) {inner()})",
            lambda: f"""(local.set {counter} (i32.const 2)) (loop {inner()}
              (br_if 0 (local.tee {counter} (i32.sub (local.get {counter}) (i32.const 1)))))"""]
    return generator.choice(makers)()


def statements(generator, depth):
    count = generator.randint(1, 2 + depth // 2)
    return " ".join(statement(generator, depth) for _ in range(count))


def function(generator, number):
    starts = " ".join(f"(local.set {local} {unknown(65536 - generator.randint(3, 13))})"
                      for local in ("$a", "$b"))
    return f"""(func (export "{number}") (result i32)
      (local $a i32) (local $b i32) (local $trips1 i32) (local $trips2 i32)
      {starts} {access(generator)} {statements(generator, 2)} (local.get $a))"""


def module_text(generator):
    functions = "\n".join(function(generator, i) for i in range(FUNCTION_COUNT))
    return f"""(module (memory (export "memory") 1) (global $zero (mut i32) (i32.const 0))
                 {functions})"""
