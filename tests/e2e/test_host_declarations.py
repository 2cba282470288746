"""Mistakes in a file given to --host, and how such a file is read."""
import json

from support import Case

PRELUDE = """#include <cartc/host.h>
typedef enum { RED, GREEN, ROUGE = RED } colour_t;
typedef struct { int32_t score; float weight; int32_t table[4]; } box_t;
int32_t box_add(box_t *self, int32_t amount) { return self->score += amount; }
"""
ADD = 'METHOD(add, box_add, RETURNS(I32, "Sum."), "Adds.", ARG(I32, amount, "How much."))'


def inline(name, *arguments, result="VOID", doc='"Doc."'):
    return f'INLINE({", ".join((name, result, doc, "BODY()", *arguments))})'


def declare(members, name="box", module="box"):
    return f'CARTC_CLASS({name}, "{module}", box_t, "A box.", {members})\n'


class Mistakes(Case):
    def refuse(self, source, *messages, prelude=PRELUDE):
        with self.subTest(source=source):
            host = self.write("api.c", prelude + source)
            result = self.cartc("sdk", "--lang", "c", "--host", host.name, status=2)
            for message in ("api.c", *messages):
                self.assertIn(message, result.stderr)
            self.assertLess(len(result.stderr.splitlines()), 15, result.stderr)
            self.assertEqual(result.stdout, "")

    def refuse_each(self, *cases):
        for members, *messages in cases:
            self.refuse(declare(members), *messages)

    def test_misspelt_words_name_the_member(self):
        self.refuse_each(
            (ADD.replace("METHOD", "METHD"), "box: add: found 'METHD'", "METHOD INLINE"),
            (ADD.replace("ARG(I32", "ARG(INT"), "box: add: amount: found 'INT'"),
            (ADD.replace(', "How much."', ""), "add: amount: write it as ARG(type, name"),
            (ADD.replace('"Adds.", ', ""), "add: found ARG(I32", "text in quotes"),
            (f'{ADD} VARIABLE(score, I32, "Doc.")', "add: a comma is missing"),
            (inline("fill", result='RETURNS(BUFFER, "Doc.")'), "fill: found 'BUFFER'"),
            (inline("peek", 'ARG(POINTER(c_string), at, "Doc.")'), "peek: at: found 'POINTER'"),
            ('EXTERNAL(VARIABLE(score, I32, "Doc."))', "score: found 'VARIABLE'"),
            ('EXPORT(tick, REQUIRED, VOID, "Doc.")', "tick: found 'EXPORT'"),
            (inline("two words"), "'two words' is not a name"),
            (inline("x" * 65), "64 at most"),
            (inline("wide", *(f'ARG(I32, a{i}, "Doc.")' for i in range(17))), "wide: ", "at most"),
            (", ".join(inline(f"m{i}") for i in range(65)), "box: ", "at most"),
        )
        self.refuse(declare(ADD)[:-2], "never closed")
        self.refuse(declare(ADD), "include <cartc/host.h>", prelude="")

    def test_duplicates(self):
        self.refuse_each(
            (f"{ADD}, {ADD}", "box.add: the name add is declared twice"),
            (f'VARIABLE(score, I32, "Doc."), {inline("get_score")}', "box.get_score"),
            (f'{inline("drop_all")}, {inline("dropAll")}', "drop_all and dropAll would be one"),
            (inline("pair", 'ARG(I32, a, "Doc.")', 'ARG(F32, a, "Doc.")'), "box.pair", "twice"),
            ('ENUM(colour, colour_t, "Doc.", VALUE(RED, "Doc."), VALUE(ROUGE, "Doc."))',
             "box.colour: RED and ROUGE are both 0"),
        )
        self.refuse(declare(ADD) + declare(ADD, name="crate"), "crate.add: the class box has")
        self.refuse(declare(inline("clear"), module="env"), "box.clear: the class vectron has")
        self.refuse(declare(ADD, name="vectron"), "already a class vectron")

    def test_invalid_members(self):
        self.refuse_each(
            (inline("quiet", doc='""'), "box.quiet: it needs one line of documentation"),
            (inline("long_winded", doc=r'"One.\nTwo."'), "box.long_winded: it needs one line"),
            (inline("paint", 'ARG(ENUM(colour), with, "Doc.")'), "box.paint", "the enum colour"),
            ('CONSTANT_OF(U8, MOST, 256, "Doc.")', "box.MOST: 256 does not fit in u8"),
            ('SCOPE("vectron nes")', "box.SCOPE: there is no console 'nes'"),
        )
        self.refuse(declare(ADD, module=r'a\"b'), "the module's name")
        self.refuse("", "declares no class")

    def test_c_that_differs_from_the_declaration(self):
        self.refuse_each(
            (ADD.replace("ARG(I32", "ARG(U32"), "box.add: the C signature of box_add differs"),
            ('PROPERTY(sum, I32, "Doc.", GET(box_add))', "box.get_sum: the C signature"),
            ('VARIABLE(weight, F64, "Doc.")', "box.weight: the type of the field differs"),
            ('VARIABLE(table, I32, "Doc.")', "box.table: an array of numbers can be STATE"),
            ('STATE(absent, I32, "Doc.")', "absent"),
            (inline("mute", result='RETURNS(I32, "Doc.")'), "mute"),
        )


class Sources(Case):
    def constants(self, *hosts):
        options = [f"--host={host}" for host in hosts]
        api = json.loads(self.cartc("sdk", "--lang", "json", *options).stdout)
        return {name: entry["value"] for name, entry in api["constants"].items()}

    def test_a_changed_header_is_noticed(self):
        host = self.write('my "api"/-box.c', '#include "limit.h"\n' + PRELUDE
                          + declare('CONSTANT(MOST, LIMIT, "Doc.")'))
        for limit in (1, 2):
            self.write('my "api"/limit.h', f"#define LIMIT {limit}\n")
            self.assertEqual(self.constants(host, host), {"box.MOST": limit})

    def test_a_full_class_may_end_with_a_comma(self):
        self.write("box.c", PRELUDE + declare("".join(f'CONSTANT(N{i}, {i}, "Doc."),'
                                                      for i in range(64))))
        self.assertEqual(self.constants("box.c"), {f"box.N{i}": i for i in range(64)})

    def test_a_file_saved_on_windows(self):
        source = PRELUDE + declare('CONSTANT(MOST, 3,\n"Doc."),')
        self.write("-box.c", "\ufeff" + source.replace("\n", "\r\n"))
        self.assertEqual(self.constants("-box.c"), {"box.MOST": 3})

    def test_no_function_of_the_author_runs_or_must_link(self):
        self.write("box.c", PRELUDE + "void absent(box_t *self);\n" + declare(
            'START(absent), CONSTANT(MOST, 4, "Doc."), METHOD(call, absent, VOID, "Doc.")'))
        self.assertEqual(self.constants("box.c"), {"box.MOST": 4})
