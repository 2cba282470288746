"""Recursion to the limit of counted depth, in light functions that C compilers give large frames.

The bulky code runs only in the last call, but any room that it takes is taken in every call.
"""

DEPTH_LIMIT = 1 << 21
# Of a call of $descend, with room to spare.
MOST_WEIGHT = 18


def inlined_locals(count):
    """$bulky cannot recurse, so its locals weigh nothing."""
    loads = " ".join(f"(local.set {i + 1} (i64.load offset={8 * i} (local.get 0)))"
                     for i in range(count))
    stores = " ".join(f"(i64.store offset={8 * i} (local.get 0) (local.get {count - i}))"
                      for i in range(count))
    return (f"(func $bulky (param i32) {'(local i64)' * count} {loads} {stores})",
            "(call $bulky (local.get $n))", "")


def several_results(count):
    return ("(func $two (param i64) (result i64 i64) (local.get 0) (i64.const 1))",
            "(local.set $x (i64.add (call $two (local.get $x))))" * count, "")


def reinterpretations(count):
    return "", "(local.set $x (i64.reinterpret_f64 (f64.neg (f64.reinterpret_i64 " \
               "(local.get $x)))))" * (count // 2), ""


def branches(count):
    return "", "(local.set $x (i64.rem_s (local.get $x) (i64.const 1000003)))" * count, ""


def shared_products(count):
    """The same products before the call and after it, which an optimiser keeps across it."""
    products = " ".join(f"(i64.store (i32.const {8 * i}) (i64.mul (local.get $x) "
                        f"(i64.const {1000003 * (i + 3)})))" for i in range(count))
    return "", "", products


def module_text(generator):
    maker = generator.choice([inlined_locals, several_results, reinterpretations, branches,
                              shared_products])
    helper, last, around = maker(generator.randint(480, 560))
    arguments = "(i32.sub (local.get $n) (i32.const 1)) (i64.add (local.get $x) (i64.const 3))"
    call = generator.choice([f"(call $descend {arguments})",
                             f"(call_indirect (type $step) {arguments} (i32.const 0))"])
    if around:
        around = f"(if (i32.eq (local.get $n) (i32.const 1)) (then {around} (drop {call}) " \
                 f"{around}))"
    return f"""(module (memory (export "memory") 1) (table funcref (elem $descend))
      (type $step (func (param i32 i64) (result i64))) {helper}
      (func $descend (param $n i32) (param $x i64) (result i64)
        (if (i32.eqz (local.get $n)) (then {last} (return (local.get $x))))
        {around} (i64.store (i32.const 0) (local.tee $x {call}))
        (i64.rotl (local.get $x) (i64.const 1)))
      (func (export "within") (result i64)
        (call $descend (i32.const {DEPTH_LIMIT // MOST_WEIGHT}) (i64.load (i32.const 0))))
      (func (export "beyond") (result i64)
        (call $descend (i32.const {DEPTH_LIMIT}) (i64.load (i32.const 0)))))"""
