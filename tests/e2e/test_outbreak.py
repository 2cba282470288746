"""Outbreak's rules, parameters and terminal."""
import hashlib
import json

from support import BUILD, PROJECT, SHARED, needs_shared
from support.protocol import CHECK, ServedCase, command

PAIR = ("--seed", 42, "--param", "players=Ann,Ben")


def digest(data):
    text = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def names(cards):
    return " ".join(card["name"] for card in cards)


class OutbreakCase(ServedCase):
    def setUp(self):
        super().setUp()
        self.game = self.build(BUILD / "outbreak.wasm")


@needs_shared("expected", "outbreak")
class Original(OutbreakCase):
    def test_six_games_give_the_same_responses(self):
        for number in range(1, 7):
            text = (SHARED / f"expected/outbreak/game-{number}.jsonl").read_text()
            start, *records = map(json.loads, text.splitlines())
            responses = self.serve(self.game, [record["request"] for record in records],
                                   "--seed", start["seed"], "--record", "a.replay",
                                   "--param", "players=" + ",".join(start["players"]),
                                   "--param", f"epidemics={start['epidemics']}")
            self.assertEqual([(each["type"], digest(each["game_data"])) for each in responses],
                             [(each["type"], each["digest"]) for each in records], number)
            self.call(self.game, "--verify", "a.replay")


class Rules(OutbreakCase):
    def test_the_deal_follows_the_seed(self):
        data = self.serve(self.game, [CHECK], *PAIR)[0]["game_data"]
        self.assertEqual(names(data["infect_deck_discard"]),
                         "Paris Milan Montreal Johannesburg Manila Jakarta Beijing Tehran Kolkata")
        self.assertEqual([names(player["hand"]) for player in data["characters"]],
                         ["Beijing MexicoCity Karachi Jakarta", "Madrid Osaka Atlanta Algiers"])
        data = self.serve(self.game, [CHECK])[0]["game_data"]
        self.assertEqual(names(data["characters"]), "Alpha Bravo Charlie Delta")

    def test_each_replay_ends_as_its_name_says(self):
        replays = (PROJECT / "cartridges/outbreak/replays").glob("*.replay")
        self.assertEqual(
            {path.stem: self.call(self.game, "--replay", path).stdout.splitlines()[-1]
             for path in replays},
            {"won": "The game is won: all four diseases are cured!",
             "lost-out-of-cards": "The game is lost: the player deck has run out.",
             "lost-public-health": "The game is lost: public health has collapsed.",
             "lost-to-outbreaks": "The game is lost: there have been too many outbreaks."})

    def test_bad_parameters_are_refused_with_the_reason(self):
        for parameter, reason in [
                ("players=", "2 to 4"), ("players=A", "2 to 4"), ("players=A,B,C,D,E", "2 to 4"),
                ("players=A,B, A", "different"), ("players=A,,B", "1 to 255"),
                ("players=A," + "B" * 256, "1 to 255"), ("epidemics=0", "1 to 6"),
                ("epidemics=7", "1 to 6"), (f"epidemics={2**32 + 4}", "1 to 6"),
                ("epidemics=2.5", "whole number"), ("roles=medic", "no parameter 'roles'")]:
            self.assertIn(reason, self.call(self.game, "--param", parameter, status=2).stderr)

    def test_a_refused_command_says_why_and_costs_nothing(self):
        hand = ["Beijing", "Jakarta", "Karachi", "MexicoCity", "Osaka"]
        refusals = [
            (command("dance"), "no command 'dance'"),
            (command("move"), "needs a destination"),
            (command("move", to="Miami"), "needs a destination"),
            (command("move", destination="new york"), "Did you mean NewYork?"),
            (command("move", destination="Miami\0"), "no city"),
            (command("move", destination="x" * 5000), "no city"),
            (command("move", destination="Paris"), "not linked"),
            (command("fly", destination="Paris"), "not hold the card of Paris"),
            (command("charter", destination="Paris"), "not hold the card of Atlanta"),
            (command("shuttle", destination="Paris"), "Paris has no lab"),
            (command("build"), "lab already"),
            (command("treat", colour="Green"), "no colour"),
            (command("treat", colour="Blue"), "no Blue to treat"),
            (command("cure", cards=hand[:4]), "exactly 5"),
            (command("cure", cards=hand), "different colours"),
            (command("cure", cards=hand[:1] * 5), "named twice"),
            (command("share", card="Atlanta", player="Cy"), "no player"),
            (command("share", card="Atlanta", player="Ann"), "another player"),
            (command("share", card="Beijing", player="Ben"), "Only the card of Atlanta"),
            (command("map", city="London"), "Washington, NewYork, London"),
        ]
        first, *responses = self.serve(self.game, [CHECK, *(each for each, _ in refusals)], *PAIR)
        self.assertEqual(len(responses), len(refusals))
        for (_, reason), response in zip(refusals, responses):
            self.assertIn(reason, response["message"])
            self.assertEqual(response, {**first, "message": response["message"]})

    def test_a_game_typed_at_the_terminal_can_be_put_away_and_continued(self):
        typed = "help\nshare Atlanta Ben\ncharter Paris\ntreat Blue\n"
        printed = self.call(self.game, *PAIR, "--save-state", "a.snapshot", stdin=typed).stdout
        for name in "pass move fly charter shuttle build treat cure share".split():
            self.assertIn(f"\n  {name} ", printed)
        board = printed.split("> treat Blue")[1]
        for fact in ["Milan 3, Montreal 3, Paris 2", "Ann has 1 action left in Paris",
                     "Madrid, London, Essen, Milan, Algiers", "Ben is in Atlanta"]:
            self.assertIn(fact, board)
        printed = self.call(self.game, "--load-state", "a.snapshot", "--screenshot", "board.txt",
                            stdin="move London\n").stdout
        self.assertIn("It is Ben's turn.", printed)
        self.assertIn("Ann is in London", self.read_text("board.txt"))
