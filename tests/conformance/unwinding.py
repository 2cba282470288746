"""Both forms of exception nested in each other, around what the proofs reason about: floats that
may be NaNs, and accesses to two memories of different sizes."""
import edges

FUNCTION_COUNT = 6
# For each tag: what is thrown with it, and what a handler does with that.
TAGS = {"$none": ("", ""), "$number": ("(call $random)", "call $log_i32"),
        "$pair": ("(i64.const -5) (local.get $x)", "local.set $y call $log_i64")}
RESULTS = {"$none": "", "$number": "i32", "$pair": "i64 f32"}
PRELUDE = f"""
  (type $step (func (param f32) (result f32)))
  (import "fuzzing-support" "log-i32" (func $log_i32 (param i32)))
  (import "fuzzing-support" "log-i64" (func $log_i64 (param i64)))
  (import "fuzzing-support" "log-f32" (func $log_f32 (param f32)))
  (memory $small (export "memory") 1) (memory $large 2)
  {" ".join(f"(tag {tag} (param {types}))" for tag, types in RESULTS.items())}
  (table funcref (elem {" ".join(f"$f{i}" for i in range(FUNCTION_COUNT))}))
  (global $seed (mut i32) (i32.const 0)) (global $trips (mut i32) (i32.const 0))
  (global $saved (mut exnref) (ref.null exn))
  (func $random (result i32)
    (global.set $seed (i32.add (i32.mul (global.get $seed) (i32.const 69069)) (i32.const 1)))
    (i32.shr_u (global.get $seed) (i32.const 16)))
  (func $chance (result i32) (i32.eqz (i32.rem_u (call $random) (i32.const 3))))
  (func $again (result i32)
    (global.set $trips (i32.add (global.get $trips) (i32.const 1)))
    (i32.and (call $chance) (i32.lt_u (global.get $trips) (i32.const 200))))"""


class Function:
    """It calls only those before it. `labels` are the open blocks that take no values."""

    def __init__(self, generator, number):
        self.generator, self.number, self.label_count = generator, number, 0

    def new_label(self):
        self.label_count += 1
        return f"$l{self.label_count}"

    def call(self):
        callee = self.generator.randrange(self.number)
        prefix = self.generator.choice(["", "", "", "return_"])
        how = self.generator.choice([f"call $f{callee} (local.get $x)",
                                     f"call_indirect (type $step) (local.get $x) "
                                     f"(i32.const {callee})",
                                     f"call_ref $step (local.get $x) (ref.func $f{callee})"])
        return f"(if (call $chance) (then ({prefix}{how}) local.set $y))"

    def simple(self, labels, catches):
        pick = self.generator.choice
        one, other = pick(["$x", "$y"]), pick(["$x", "$y"])
        memory, tag = pick(["$small", "$large"]), pick(list(TAGS))
        constant = edges.float_text(edges.float_bits(self.generator, 32), 32)
        exits = [f"(throw {tag} {TAGS[tag][0]})", f"(throw {tag} {TAGS[tag][0]})",
                 "(return (local.get $y))", *(f"(br {label})" for label in labels[-2:]),
                 *(f"(rethrow {label})" for label in catches),
                 "(block (throw_ref (br_on_null 0 (global.get $saved))))"]
        return pick([
            f"(call $log_i32 (i32.const {self.generator.randrange(999)}))",
            f"(call $log_f32 (local.get {one}))",
            f"(local.set {one} (f32.const {constant}))",
            f"(local.set {one} «f32 (f32.{pick(['add', 'mul', 'div'])} (local.get $x) "
            f"(local.get {other}))»)",
            f"(local.set {one} «f32 (f32.sqrt (local.get {other}))»)",
            f"(local.set $at (i32.add (call $random) (i32.const {pick([0] * 9 + [2000])})))",
            f"(f32.store {memory} (local.get $at) (local.get {one}))",
            f"(drop (i32.load {memory} (local.get $at)))",
            f"(memory.copy $small {memory} (i32.const 8) (local.get $at) (i32.const 4))",
            *[f"(if (call $chance) (then {pick(exits)}))"] * 3,
            *([self.call()] * 3 if self.number else [])])

    def legacy_try(self, depth, labels, catches, outer):
        """The value that it takes and gives is $x."""
        label = self.new_label()

        def part(catches):
            return self.statements(depth, labels, catches, [*outer, label])
        text = f"local.get $x try {label} (type $step) local.set $y {part(catches)} local.get $x"
        if self.generator.random() < 0.3:
            target = self.generator.choice(outer) if outer else "0"
            return f"{text} delegate {target} local.set $x"
        for tag in self.generator.sample([*TAGS, None], self.generator.randrange(4)):
            text += f" catch {tag} {TAGS[tag][1]}" if tag else " catch_all"
            text += f" {part([*catches, label])} local.get $y"
            if not tag:
                break
        return f"{text} end local.set $x"

    def try_table(self, depth, labels, catches, outer):
        """Each clause branches to the end of a block, after which comes its handler."""
        done = self.new_label()
        clauses = [(self.generator.choice([*TAGS, None]), self.generator.random() < 0.5,
                    self.new_label()) for _ in range(self.generator.randrange(3))]
        listed = " ".join(f"(catch{'' if tag else '_all'}{'_ref' * keeps} {tag or ''} {label})"
                          for tag, keeps, label in clauses)
        inner = self.new_label()
        text = (f"try_table {inner} {listed} "
                f"{self.statements(depth, [*labels, inner], catches, [*outer, inner])} end")
        for tag, keeps, label in clauses:
            text = (f"block {label} (result {RESULTS.get(tag, '')} {'exnref' * keeps}) {text} "
                    f"br {done} end {'global.set $saved' * keeps} {TAGS[tag][1] if tag else ''} "
                    f"{self.statements(0, labels, catches, outer)}")
        return f"block {done} {text} end"

    def loop(self, depth, labels, catches, outer):
        label = self.new_label()
        return (f"block {label} loop "
                f"{self.statements(depth, [*labels, label], catches, [*outer, label])} "
                "(br_if 0 (call $again)) end end")

    def statements(self, depth, labels, catches, outer):
        """`catches` may be thrown again, and `outer` may be delegated to."""
        nested = [self.legacy_try, self.legacy_try, self.try_table, self.try_table, self.loop]
        return "\n".join(
            self.generator.choice(nested)(depth - 1, labels, catches, outer)
            if depth and self.generator.random() < 0.4 else self.simple(labels, catches)
            for _ in range(self.generator.randint(2, 4)))

    def text(self):
        name = f"$f{self.number}"
        return f"""
  (func {name} (type $step) (param $x f32) (result f32) (local $y f32) (local $at i32)
    {self.statements(3, [], [], [])} local.get $x)
  (func (export "bare{self.number}") (param i32 f32) (result f32)
    (global.set $seed (local.get 0)) (call {name} (local.get 1)))
  (func (export "guarded{self.number}") (param i32 f32) (local $runs i32)
    (global.set $seed (local.get 0))
    (loop $next
      (block $failed (try_table (catch_all $failed) (call $log_f32 (call {name} (local.get 1)))))
      (local.set $runs (i32.add (local.get $runs) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $runs) (i32.const 20)))))"""


def module_texts(generator):
    functions = [Function(generator, number).text() for number in range(FUNCTION_COUNT)]
    return edges.both_forms(f"(module {PRELUDE} {edges.CANONICAL} {' '.join(functions)})")
