"""The table console, through a cart that reports what it is given."""
import json
import re

from support import PROJECT
from support.protocol import CHECK, ServedCase, command

MIRROR = r"""
#include "table.h"

static void mirror(const char *key, uint32_t value)
{
    char text[64] = {0};
    value_kind_t kind = kind_of(value);
    if (kind == KIND_TEXT) {
        text_of(value, text, sizeof text - 1);
        put_text(key, text);
    } else if (kind == KIND_NUMBER && integer_of(value)) {
        put_integer(key, integer_of(value));
    } else if (kind == KIND_NUMBER) {
        put_number(key, number_of(value));
    } else if (kind == KIND_BOOL) {
        put_bool(key, integer_of(value));
    } else if (kind == KIND_NONE) {
        put_null(key);
    } else {
        kind == KIND_LIST ? begin_list(key) : begin_object(key);
        for (uint32_t i = 0; i < count_of(value); i++) {
            text[name_of(item_of(value, i), text, sizeof text - 1)] = 0;
            mirror(text, kind == KIND_LIST ? item_of(value, i) : member_of(value, text));
        }
        end_group();
    }
}

void start(void)
{
    put_integer("seed", (int64_t)get_seed());
    mirror("names", declare_parameter("names", SHAPE_TEXT_LIST, "Who plays."));
    uint32_t rate = declare_parameter("rate", SHAPE_NUMBER, "How fast.");
    mirror("rate", rate);
    if (number_of(rate) < 0) {
        refuse_start("too \x1b slow");
    }
    declare_command("bet", "Stake some chips.");
    declare_argument("chips", SHAPE_INTEGER_LIST, "Which ones.");
    declare_argument("odds", SHAPE_NUMBER, "");
    declare_argument("on", SHAPE_TEXT, "");
    declare_command("garble", "");
    declare_command("look", "Look about.");
    say("Ready.");
}

void run_command(void)
{
    if (is_command("bet")) {
        mirror("chips", argument("chips"));
        mirror("odds", argument("odds"));
        mirror("on", argument("on"));
    } else if (is_command("echo")) {
        mirror("value", argument("value"));
    } else if (is_command("garble")) {
        say("\"\\\x1b[2J\xff\xed\xa0\x80");
        put_text("\xc3", "\t\xf0\x9f\x8e\xb2\xf0");
        put_number("nan", __builtin_nan(""));
        mirror("stray", item_of(12345, 6));
        begin_list("open");
    } else if (is_command("end")) {
        say("Over.");
        put_bool("over", true);
        end_game();
    } else if (is_command("shut")) {
        put_null("lost");
        end_group();
    } else if (is_command("late")) {
        declare_command("late", "");
    } else {
        say("Nothing.");
    }
    while (is_command("chatter")) {
        say("and so on");
    }
    while (is_command("nest")) {
        begin_list("");
    }
}
"""


class CartCase(ServedCase):
    def build_c(self, source):
        self.write("table.h", self.cartc("sdk", "--console", "table", "--lang", "c").stdout)
        self.call("clang", "--target=wasm32", "-nostdlib", "-mbulk-memory", "-Wl,--no-entry",
                  self.write("cart.c", source), "-o", "cart.wasm")
        return self.build("cart.wasm")


class Protocol(CartCase):
    def test_values_reach_the_cart_and_come_back(self):
        game = self.build_c(MIRROR)
        values = ["", "é\n\"", -2**63, 2**63 - 1, 0.1, True, False, None, [], {},
                  [1, ["a", {"b": [None, 2.5]}], {"c": {}, "d": "e"}]]
        responses = self.serve(game, [command("echo", value=value) for value in values])
        self.assertEqual([json.dumps(each["game_data"]) for each in responses],
                         [json.dumps({"value": value}) for value in values])

        misshapen = [{"chips": 1}, {"chips": [1.5]}, {"odds": "2"}, {"on": 3}, {"on": None}]
        *errors, good = self.serve(game, [command("bet", **args) for args in misshapen] +
                                   [command("bet", chips=[1, 2.0], surplus={})])
        for args, response in zip(misshapen, errors):
            self.assertIn(f"'{next(iter(args))}' must be", response["error"])
        self.assertEqual(good["game_data"], {"chips": [1, 2], "odds": None, "on": None})

    def test_a_command_may_be_repeated_with_or_without_an_idle_frame_between(self):
        first, second = (command("echo", value=[{"a": number}]) for number in (1, 2))
        other, idle = command("other"), command("step")
        responses = self.serve(self.build_c(MIRROR),
                               [first, first, second, other, other, idle, idle, other, first])
        self.assertEqual([each["game_data"]["value"][0]["a"] for each in responses],
                         [1, 1, 2, 2, 2, 2, 2, 2, 1])
        self.assertEqual([index for index, each in enumerate(responses)
                          if "Nothing." in each["message"]], [3, 4, 7])

    def test_parameters(self):
        game = self.build_c(MIRROR)
        [first] = self.serve(game, [CHECK], "--seed", 2**40, "--param", "names=Ann, Mary Lou,é=",
                             "--param=rate=.5")
        self.assertEqual(first["game_data"],
                         {"seed": 2**40, "names": ["Ann", "Mary Lou", "é="], "rate": 0.5})
        for parameters, reason in [
                (["rate=fast"], "rate: 'fast' is not a number"),
                (["rate=inf"], "is not a number"),
                (["rate=-1"], "too \\x1b slow"),
                (["names=\udcff"], "is not UTF-8"),
                (["speed=1"], "no parameter 'speed'; the game has names, rate"),
                (["rate=1", "rate=2"], "given twice"),
                (["rate"], "NAME=VALUE")]:
            result = self.call(game, "--serve", *(f"--param={each}" for each in parameters),
                               status=2)
            self.assertIn(reason, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_output(self):
        game = self.build_c(MIRROR)
        requests = [CHECK, CHECK, command("garble"), command("other"), command("step", frames=3),
                    command("end"), CHECK]
        first, second, garbled, other, idle, last = self.serve(game, requests, "--record", "a")
        self.assertEqual((first["message"], second["message"]), ("Ready.", ""))
        self.assertEqual(first["game_data"], second["game_data"])
        self.assertEqual(garbled["message"], '"\\\x1b[2J' + "\ufffd" * 4)
        self.assertEqual(garbled["game_data"],
                         {"\ufffd": "\t🎲\ufffd", "nan": None, "stray": None, "open": []})
        self.assertEqual(other, {**garbled, "message": "Nothing."})
        self.assertEqual(idle, {**garbled, "message": ""})
        self.assertEqual(last,
                         {"type": "termination", "message": "Over.", "game_data": {"over": True}})
        self.call(game, "--verify", "a", "--self-check")

        script = self.cartc("inspect", "--script", "a").stdout
        self.call(game, "--serve", "--record", "b", stdin=script)
        self.assertEqual(self.cartc("inspect", "--script", "b").stdout, script)
        self.assertEqual(script.count("\n"), 6)

    def test_misuse_is_a_trap_that_keeps_the_last_game_data(self):
        game = self.build_c(MIRROR)
        for name, cause in [("shut", "no object or list to end"), ("late", "only during start"),
                            ("chatter", "limit of 1 MiB"), ("nest", "limit of 62")]:
            before, last = self.serve(game, [CHECK, command(name)], status=3)
            self.assertEqual(last["type"], "termination")
            self.assertIn(cause, last["message"])
            self.assertEqual(last["game_data"], before["game_data"])

    def test_the_cart_in_the_docs(self):
        page = (PROJECT / "docs/table.md").read_text()
        game = self.build_c(re.search(r"```c\n(.*?)```", page, re.DOTALL)[1])
        adds = [command("add", amount=amount) for amount in (3, 9, 2)]
        self.assertEqual([(each["type"], each["game_data"]["total"])
                          for each in self.serve(game, adds, "--param", "goal=5")],
                         [("message", 3), ("message", 3), ("termination", 5)])


class Prompt(CartCase):
    def test_typed_words_become_arguments(self):
        game = self.build_c(MIRROR)
        lines = ["\ufeffbet 1,2, 3 2.5 Red Rum\r", "", "# a note", 'BET\t7  1 " a, b "', "bet 1",
                 "bet x", "bet 1 2 \"a\" b", "garble now", "dance", "x" * 2**21, "quit", "bet 2"]
        printed = self.call(game, "--record", "a", stdin="\n".join(lines)).stdout
        script = self.cartc("inspect", "--script", "a").stdout
        self.assertEqual([json.loads(line) for line in script.splitlines()],
                         [command("bet", chips=[1, 2, 3], odds=2.5, on="Red Rum"),
                          command("bet", chips=[7], odds=1, on=" a, b "),
                          command("bet", chips=[1])])
        for message in ["chips: 'x' is not a whole number", "more than 'bet' takes",
                        "more than 'garble' takes", "no command 'dance'; the game has bet, garble",
                        "limit of 1 MiB", '"on": "Red Rum"']:
            self.assertIn(message, printed)
        self.assertIn('"on": "Red Rum"', self.call(game, "--replay", "a").stdout)

    def test_a_line_may_end_in_any_way(self):
        game = self.build_c(MIRROR)
        self.call(game, "--record", "a", stdin="# a note\rbet 1 \r\r bet 2\r\nbet 3\nbet 4\r")
        script = self.cartc("inspect", "--script", "a").stdout
        self.assertEqual([json.loads(line) for line in script.splitlines()],
                         [command("bet", chips=[number]) for number in (1, 2, 3, 4)])

    def test_options_of_no_use_are_taken_but_not_listed(self):
        game = self.build_c(MIRROR)
        listed = self.call(game, "--help").stdout
        self.assertIn("--screenshot", listed)
        self.assertNotRegex(listed, "--size|--gif|--wav")
        self.assertIn("no effect", self.call(game, "--size", 64, "--wav", "a.wav").stderr)

    def test_help_and_the_carts_text(self):
        game = self.build_c(MIRROR)
        _, everything, one, garbled, looked, _ = self.call(
            game, stdin="help\nhelp bet\ngarble\nlook\n").stdout.split("\n> ")
        self.assertRegex(everything, r"--param names=TEXT,\.\.\. +Who plays")
        self.assertRegex(everything, r"bet <chips>\.\.\. <odds> <on> +Stake some chips")
        self.assertIn("quit", everything)
        self.assertIn("chips: Which ones.", one)
        self.assertNotIn("garble", one)
        self.assertIn("\\x1b[2J", garbled)
        self.assertNotIn("\x1b", garbled)
        self.assertEqual(looked, "look\nNothing.")
