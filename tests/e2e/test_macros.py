"""The macro preprocessor as a command and as part of a build."""
import json
import random
import re

from support import Case, needs_programs

# The functions that the commands generate are checked by running them: `initialise` traps at the
# first wrong value.
ENTITIES = """(module
  (global $maxEntities i32 (i32.const 4))
  [[struct Entity flags:u8 mask:i64]]
  [[component Body mass:f32 id:i64 tilt:s16]]
%s
  [[reserve Entities maxEntities*sizeof_Entity]]
  [[reserve Bodys maxEntities*sizeof_Body]]
  (global $visits (mut i32) (i32.const 0))
  (func $getEntity (param $id i32) (result i32)
    (i32.add [[= Entities]] (i32.mul (local.get $id) [[= sizeof_Entity]])))
  (func $visit (param $id i32)
    (global.set $visits (i32.or (global.get $visits) (i32.shl (i32.const 1) (local.get $id)))))
  (func $expect (param $visits i32)
    (if (i32.ne (global.get $visits) (local.get $visits)) (unreachable))
    (global.set $visits (i32.const 0)))
  [[system High T31 Body T63]]
    (if (f32.ne [[load $Body Body.mass]] (f32.const 0.1)) (unreachable))
    (if (i64.ne [[load $Body Body.id]] (i64.const 0x10000000000)) (unreachable))
    (if (i32.ne [[load $Body Body.tilt]] (i32.const -300)) (unreachable))
    (call $visit [[= $eid]])
  [[/system]]
  [[system All]]
    (call $visit [[= $eid]])
  [[/system]]
  (func (export "initialise") (param i32 i32 i32)
    [[attach 1 Body mass=0.1 id=2**40 tilt=-300]] [[attach 1 T31]] (call $setT63 [[= 1]])
    [[attach 2 Body]] [[attach 2 T31]] [[attach 2 T62]]
    (call $sysHigh) (call $expect [[= 1 << 1]])
    (call $sysAll) (call $expect [[= 0xf]])
    (call $unsetT63 [[= 1]]) (call $unsetT63 [[= 1]])
    (call $detachBody [[= 2]]) (call $detachBody [[= 2]])
    (call $sysHigh) (call $expect [[= 0]])
    (if (i32.or (call $hasBody [[= 2]]) (i32.eqz (call $isT62 [[= 2]]))) (unreachable)))
  (func (export "input") (param i32 i32))
  (global (export "width") (export "height") (export "chars") (export "fg") (export "bg")
    i32 (i32.const 1))
  (table 1 anyfunc)
  [[memory memory]])
""" % "\n".join(f"  [[component T{bit}]]" for bit in range(1, 64))


class Macros(Case):
    def test_sixty_four_components_work(self):
        self.call(self.build_wat(ENTITIES), "--headless", "--frames", 1)

    def test_expand_gives_standard_wat(self):
        printed = self.cartc("expand", self.write("in.wat", ENTITIES))
        self.assertEqual(printed.stderr, "")
        self.cartc("expand", "in.wat", "-o", "out.wat")
        self.assertEqual(self.read_text("out.wat"), printed.stdout)
        self.assertEqual(self.cartc("expand", "out.wat").stdout, printed.stdout)
        self.assemble(printed.stdout)

    def test_a_failure_loses_nothing(self):
        source, kept = self.write("in.wat", "[[= nope]]"), self.write("out.wat", "kept")
        self.assertIn("in.wat:1:", self.cartc("expand", "in.wat", "-o", kept, status=2).stderr)
        self.assertIn("overwrite", self.cartc("expand", source, "-o", "in.wat", status=2).stderr)
        self.assertEqual((source.read_text(), kept.read_text()), ("[[= nope]]", "kept"))

    def test_nesting_that_the_assembler_cannot_take_is_named(self):
        for opening, closing in ("block ", "end "), ("(block ", ")"):
            self.write("deep.wat", f"(module (func {opening * 200_000}{closing * 200_000}))")
            self.assertRegex(self.cartc("check", "deep.wat", status=2).stderr,
                             "deep.wat: the code nests 200002 deep.*limit of 7000 nested blocks")

    def test_the_assembler_points_at_the_line_that_was_written(self):
        mistakes = [("(call $sysAll)", "(call $sysAl)", '"$sysAl"'),
                    ("(call $visit [[= $eid]])", "(call $visit [[= $id]])", '"$id"'),
                    ("(global $visits (mut i32)", "(global $visits (mut i33)", "i33")]
        for right, wrong, named in mistakes:
            source = ENTITIES.replace(right, wrong, 1)
            line = source[:source.index(wrong)].count("\n") + 1
            self.write("my game.wat", "\ufeff" + source.replace("\n", "\r\n"))
            first, excerpt = self.cartc("check", "my game.wat", status=2).stderr.splitlines()[:2]
            self.assertIn(f"my game.wat:{line}:", first)
            self.assertIn(named, first)
            self.assertIn(wrong, excerpt)


class Expressions(Case):
    def test_a_cart_computes_with_each_form(self):
        values = {"2**10": 1024, "1 < 2": 1, "3 && 4": 4, "0 || 5": 5, "!0": 1, "0 ? 1 : 2": 2,
                  "-1 >>> 28": 15, "0b1010": 10, "1_000": 1000, "1e3": 1000, "Math.min(1, 2)": 1,
                  "Math.max(1, 2)": 2, "Math.abs(-3)": 3, "Math.floor(7/2)": 3, "Math.ceil(7/2)": 4,
                  "7/2*2": 6, '(i32.load [[string "ab" + "cd"]])': int.from_bytes(b"dcba", "big")}
        checks = "\n".join(f"(if (i32.ne [[= {text}]] (i32.const {value})) (then unreachable))"
                           for text, value in values.items())
        self.write("game.wat", f"""(module [[reserve Strings 8]]
            (func (export "update") {checks})
            (data (i32.const 0) [[strings]]) [[memory]])""")
        said = self.cartc("build", "-O0", "game.wat").stderr
        self.assertRegex(said, r"^.*game.wat:17: warning: 7/2\*2 is 6 here, but 7 in .*\n$")
        self.call("./game", "--headless", "--frames", 1)

    def random_expression(self, generator, depth):
        def inner():
            return self.random_expression(generator, depth - 1)
        if not depth:
            return generator.choice("0 1 2 3 7 31 33 0.5 2e9 0xffffffff 0b101 1_000".split())
        symbol = generator.choice("|| && | ^ & == != === !== < <= > >= << >> >>> + - * / %".split())
        return generator.choice([
            *[lambda: f"{inner()} {symbol} {inner()}"] * 6, lambda: f"({inner()})",
            lambda: f"{generator.choice('-+~!')}({inner()})", lambda: f"(({inner()}) ** 2)",
            lambda: f"{inner()} ? {inner()} : {inner()}",
            lambda: f"Math.{generator.choice(['abs', 'floor', 'ceil'])}({inner()})",
            lambda: f"Math.{generator.choice(['min', 'max'])}({inner()}, {inner()})"])()

    @needs_programs("node")
    def test_random_ones_agree_with_javascript(self):
        generator = random.Random(1)
        texts = [f"Math.max(-1e99, Math.min(1e99, ({self.random_expression(generator, 3)}) || 0))"
                 for _ in range(2000)]
        expected = self.call("node", "-", stdin=f"console.log(JSON.stringify([{','.join(texts)}]))")
        source = "[[struct S x:f64]]\n" + "\n".join(f"[[store 0 S.x {text}]]" for text in texts)
        expanded = self.cartc("expand", self.write("a.wat", source)).stdout
        found = re.findall(r"f64.const (.*?)\)", expanded)
        self.assertEqual(len(found), len(texts))
        for text, ours, theirs in zip(texts, found, json.loads(expected.stdout)):
            self.assertEqual(float(ours), float(theirs), text)
