"""The macro preprocessor as a command and as part of a build."""
from support import Case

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
    [[attach 1 Body mass=0.1 id=1<<40 tilt=-300]] [[attach 1 T31]] (call $setT63 [[= 1]])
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
