"""The Python package. e2e/test_python.py runs each class in a Python that has what it needs."""
import copy
import json
import os
import pickle
import subprocess
import threading
import unittest
import warnings
from pathlib import Path

import numpy as np

import cartc

BUILD = Path(os.environ["CARTC"]).parent
HAZARDS = Path(__file__).with_name("hazards.wat")
OWLETS, STARDRIFT, OUTBREAK = (BUILD / f"{name}.wasm"
                               for name in ("owlets", "stardrift", "outbreak"))
EMBERS = sorted(Path(__file__).parents[2].glob("cartridges/embers/*.wat"))
QUICK = {"build_options": ["-O0"]}
# Counts the frames on which right is held, draws that count, and shows each frame's pad.
COUNTER = """(module (import "env" "memory" (memory 1 1))
  (func (export "update")
    (i32.store (i32.const 8000) (i32.add (i32.load (i32.const 8000))
                                         (i32.shr_u (i32.load8_u (i32.const 0x16)) (i32.const 5))))
    (i32.store (i32.const 0xa0) (i32.load (i32.const 8000)))))"""


def run_cartc(*argv, **options):
    return subprocess.run([os.environ["CARTC"], *argv], capture_output=True, check=True, text=True,
                          **options).stdout


def files_of(cart):
    return cart if isinstance(cart, list) else [cart]


class PackageCase(unittest.TestCase):
    def assert_same(self, left, right):
        np.testing.assert_equal(left, right)

    def assert_replays_to(self, cart, game):
        """The executable verifies the replay, and ends with the same game_data."""
        game.save_replay("played.replay")
        self.assertIn("1 passed", run_cartc("test", "-O0", *files_of(cart), "played.replay"))
        said = run_cartc("run", *files_of(cart), "--", "--serve", "--replay", "played.replay",
                         input='{"type":"command","command":"step","args":{"frames":99999}}\n')
        self.assertEqual(json.loads(said)["game_data"], game.data())


class Games(PackageCase):
    def test_every_console_restores_clones_and_records(self):
        bots = [BUILD / "explorer.wasm", BUILD / "walker.wasm"]
        for cart, first, second in [
                (OWLETS, "a", "left p2:a mouse=3,4"), (STARDRIFT, "start", "a up"),
                (EMBERS, "key=enter", "key=left"), (bots, "", ""), (OUTBREAK, "pass", "pass")]:
            with self.subTest(cart):
                game = cartc.Game(cart, seed=2**64 - 1, **QUICK)
                game.step(first, 3)
                state, snapshot, before = game.save(), game.snapshot(), game.data()
                clone = copy.deepcopy(game)
                game.step(second, 130)
                after = game.data()
                self.assertNotEqual(before, after)
                clone.step(second, 130)
                self.assertEqual(clone.data(), after)
                for load in lambda: game.restore(state), lambda: game.load_snapshot(snapshot):
                    game.reset(1)
                    load()
                    self.assertEqual(game.data(), before)
                    game.step(second, 130)
                    self.assertEqual(game.data(), after)
                    self.assert_replays_to(cart, game)

    def test_a_replay_holds_the_results_of_external_calls(self):
        Path("die.c").write_text("""#include <cartc/host.h>
            typedef struct { int unused; } die_t;
            static int32_t roll(die_t *self) { static int32_t count; (void)self; return ++count; }
            CARTC_CLASS(die, "die", die_t, "A die.",
                        EXTERNAL(METHOD(roll, roll, RETURNS(I32, "The roll."), "Rolls.")))""")
        Path("roller.wat").write_text("""(module (import "die" "roll" (func $roll (result i32)))
            (import "env" "clear" (func $clear (param i32))) (memory (export "memory") 1)
            (func (export "init") (call $clear (call $roll)))
            (func (export "update") (call $clear (call $roll))))""")
        game = cartc.Game("roller.wat", build_options=["-O0", "--host", "die.c"])
        game.step("", 5)
        self.assert_replays_to(["roller.wat", "--host", "die.c"], game)

    def test_pictures_are_those_of_screenshots(self):
        from PIL import Image
        for cart, words in (OWLETS, "a"), (STARDRIFT, "start"), (EMBERS, "key=enter"):
            game = cartc.Game(cart, **QUICK)
            game.step(words, 40)
            game.save_replay("seen.replay")
            run_cartc("run", *files_of(cart), "--", "--headless", "--replay", "seen.replay",
                      "--screenshot", "seen.png")
            with Image.open("seen.png") as picture:
                seen = game.observe()
                self.assert_same(seen, np.array(picture.convert("RGB").resize(
                    seen.shape[1::-1], Image.NEAREST)))
        cells, data = game.observe("cells").astype(int), game.data()
        self.assertEqual(cells[..., 0].ravel().tolist(), data["chars"])
        for name, colours in ("fg", cells[..., 1:4]), ("bg", cells[..., 4:]):
            self.assertEqual((colours @ [1 << 16, 1 << 8, 1]).ravel().tolist(), data[name])

    def test_indices_memory_sound_and_values(self):
        game = cartc.Game(OWLETS, sound=True, saved_game=b"\x07\0\0\0", **QUICK)
        loudest = max(game.step() or game.sound().max() for _ in range(60))
        self.assertGreater(loudest, 0)
        memory = game.observe("memory")
        packed = memory[0xa0:][:6400, None]
        self.assert_same(game.observe("indices"), (packed >> [0, 2, 4, 6] & 3).reshape(160, 160))
        self.assertEqual([game.value(each) for each in (
            "frame", "u8@4", "7 / 2", "1 / 0", '"é"', "0xffffffffffffffff", "-5")],
            [59, memory[4], 3.5, None, "é", 2**64 - 1, -5])
        self.assertEqual(game.saved_game(), b"\x07\0\0\0")
        self.assertEqual((game.title, game.console), ("owlets", "wasm4"))

    def test_options_traps_and_built_libraries(self):
        game = cartc.Game(OUTBREAK, options=["--param", "players=Ann,Ben,Cleo"], **QUICK)
        self.assertIn("Cleo", json.dumps(game.data()))
        run_cartc("build", "-O0", "--library", HAZARDS, "-o", "built.so")
        game = cartc.Game("built.so", track_writes=True)
        self.assertEqual((game.step("up"), game.take_log(), game.trap), (0, "said\n", None))
        self.assertEqual(game.step("a"), cartc.Status.TRAPPED)
        self.assertRaises(cartc.Error, game.save)
        self.assertIn("trapped on frame 1", game.trap)
        self.assertEqual(game.step("restart"), cartc.Status.RUNNING)

    def test_mistakes_say_what_is_wrong(self):
        game = cartc.Game(OWLETS, **QUICK)
        other = cartc.Game(OUTBREAK, **QUICK)
        Path("text.so").write_text("no library")
        for mistake, words in [
                (lambda: cartc.Game("absent.wasm"), "absent.wasm"),
                (lambda: cartc.Game("absent.so"), "absent.so: No such file"),
                (lambda: cartc.Game("text.so"), "text.so: it cannot be loaded"),
                (lambda: cartc.Game(OWLETS, seed=-1), "seed"),
                (lambda: cartc.Game(OWLETS, build_options="-O0"), "list"),
                (lambda: cartc.Game(OWLETS, saved_game=bytes(1025), **QUICK), "1024"),
                (lambda: cartc.Game(OUTBREAK, options=["--param", "hue=red"], **QUICK), "hue"),
                (lambda: game.step("sideways"), "sideways"), (lambda: game.step("a\0b"), "NUL"),
                (lambda: other.step("dance"), "dance"), (lambda: other.observe(), "no screen"),
                (lambda: game.observe("cells"), "no cells"), (lambda: game.observe("x"), "indices"),
                (lambda: game.value("lives"), "lives"), (game.sound, "sound=True"),
                (lambda: game.restore(other.save()), "no state of this cart"),
                (lambda: game.load_snapshot(other.snapshot()), "table console")]:
            self.assertRaisesRegex(cartc.Error, words, mistake)
        for thing in game, game.save():
            self.assertRaisesRegex(TypeError, "snapshot", pickle.dumps, thing)


class Environments(PackageCase):
    def setUp(self):
        Path("counter.wat").write_text(COUNTER)
        self.counter = {"cart": "counter.wat", "reward": "u32@8000", "actions": ["", "right"],
                        "observation": "indices", **QUICK}

    def test_gymnasium_finds_no_fault(self):
        import gymnasium
        from gymnasium.utils.env_checker import check_env
        warnings.simplefilter("error")
        for cart, settings in [
                (OWLETS, {"frame_skip": 4, "sticky": 0.25, "max_idle_frames": 30}),
                (OWLETS, {"observation": "indices"}), (OWLETS, {"observation": "memory"}),
                (STARDRIFT, {"picture_size": 84}), (EMBERS, {"observation": "cells"})]:
            env = gymnasium.make("cartc.env:Cartc-v0", cart=cart, **settings, **QUICK)
            check_env(env.unwrapped)
        warnings.simplefilter("ignore")
        check_env(cartc.Env(OUTBREAK, actions=["pass"], **QUICK))
        envs = gymnasium.make_vec("cartc.env:Cartc-v0", 3, **self.counter)
        self.assertIn(envs.reset()[0], envs.observation_space)

    def test_rewards_endings_and_openings(self):
        env = cartc.Env(**self.counter, done="u32@8000 == 12", frame_skip=4, max_episode_steps=3,
                        opening=[("right", 2), ("", 5)])
        self.assertEqual(env.reset()[0][0, :2].tolist(), [2, 0])
        self.assertEqual([env.step(action)[1:4] for action in (1, 0, 1, 1)], [
            (4, False, False), (0, False, False), (4, False, True), (2, True, True)])
        self.assert_replays_to("counter.wat", env.game)

    def test_a_trap_ends_an_episode_and_memory_keeps_its_shape(self):
        settings = {"actions": ["start", "a"], "observation": "memory", "reward": "u32@0", **QUICK}
        env = cartc.Env(HAZARDS, **settings)
        env.reset()
        self.assertIn(env.step(0)[0], env.observation_space)
        seen, reward, terminated, _, info = env.step(1)
        self.assertEqual((seen.any(), reward, terminated), (False, 0, True))
        self.assertIn("out of bounds", info["trap"])
        envs = cartc.VectorEnv(HAZARDS, 2, **settings)
        envs.reset()
        self.assertEqual(envs.step([0, 1])[4]["_trap"].tolist(), [False, True])
        self.assertEqual(envs.step([0, 0])[1].tolist(), [1, 0])

    def test_seeds_decide_everything(self):
        for kind, count in (cartc.Env, []), (cartc.VectorEnv, [3]):
            env = kind(HAZARDS, *count, observation="memory", max_idle_frames=999, **QUICK)
            runs = [[env.reset(seed=seed)[0], env.reset()[0]] for seed in (1, 1, 7)]
            self.assert_same(runs[0], runs[1])
            games = np.array(runs[1:]).reshape(-1, 8 << 16)
            for field in games[:, :4], games[:, 8:12]:  # the frames waited, and the seed's number
                self.assertEqual(len(np.unique(field, axis=0)), len(games))

    def test_actions_stick_as_often_as_they_should(self):
        env = cartc.Env(**self.counter, sticky=0.25)
        env.reset(seed=0)
        envs = cartc.VectorEnv(num_envs=50, **self.counter, sticky=0.25)
        envs.reset(seed=0)
        alone = [env.step(turn % 2)[1] != turn % 2 for turn in range(5000)]
        together = [envs.step([turn % 2] * 50)[1] != turn % 2 for turn in range(100)]
        for late in alone, together:  # one that sticks makes the next right, whatever it does
            self.assertAlmostEqual(np.mean(late), 0.25 / 1.25, delta=0.02)

    def test_clones_and_restored_states_go_on_alike(self):
        env = cartc.Env(**self.counter, sticky=0.6, frame_skip=2, max_episode_steps=30)
        env.reset(seed=3)

        def play(each):
            return [each.step(turn % 3 % 2) for turn in range(20)]
        seen = play(env)[-1][0]
        state, clone = env.clone_state(), env.clone()
        expected = play(env)
        self.assert_same(play(clone), expected)
        other = cartc.Env(**self.counter, sticky=0.6, frame_skip=2, max_episode_steps=30)
        for each in env, other:
            each.restore_state(state)
            self.assert_same(each.observe(), seen)
            self.assert_same(play(each), expected)

    def test_a_batch_is_what_gymnasium_makes_of_single_games(self):
        import gymnasium
        for count, threads, view in (48, 1, "indices"), (5, 3, "rgb"):
            settings = {"cart": OWLETS, "observation": view, "frame_skip": 3, "max_idle_frames": 9,
                        "reward": "u8@0x16", "done": "u8@0x16 == 65", "max_episode_steps": 11,
                        **QUICK}
            ours = cartc.VectorEnv(num_envs=count, threads=threads, **settings)
            first = cartc.Env(**settings)
            theirs = gymnasium.vector.SyncVectorEnv([first.clone] * count)
            self.assert_same(ours.reset(seed=4), theirs.reset(seed=4))
            actions = np.random.default_rng(0).integers(36, size=(40, count))
            steps = [ours.step(each) for each in actions]
            self.assert_same(steps, [theirs.step(each) for each in actions])
            self.assertTrue(np.any([step[2:4] for step in steps], axis=(0, 2)).all())
            self.assert_replays_to(OWLETS, ours.games[-1])
            ours.close()

    def test_a_batch_survives_a_fork_and_leaves_no_thread(self):
        before = threading.active_count()
        envs = cartc.VectorEnv(num_envs=4, threads=3, copy=False, **self.counter)
        self.assertIs(envs.reset()[0], envs.step([1] * 4)[0])
        if not (child := os.fork()):
            os._exit(int(envs.step([1] * 4)[1].sum()))
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 4)
        self.assertEqual(threading.active_count(), before + 2)
        del envs
        self.assertEqual(threading.active_count(), before)

    def test_mistakes_say_what_is_wrong(self):
        env, envs = cartc.Env(**self.counter), cartc.VectorEnv(num_envs=2, **self.counter)
        Path("faulty.wat").write_text(
            COUNTER.removesuffix(")") + '(func (export "start") unreachable))')
        for mistake, words in [
                (lambda: cartc.Env(OWLETS, reward="scoer", **QUICK), "scoer"),
                (lambda: cartc.Env(OWLETS, done="frame >", **QUICK), "missing"),
                (lambda: cartc.Env(OWLETS, frame_skip=0, **QUICK), "frame_skip"),
                (lambda: cartc.Env(OWLETS, sticky=1), "sticky"),
                (lambda: cartc.Env(OWLETS, done='"a"', **QUICK), "is text"),
                (lambda: cartc.VectorEnv("faulty.wat", 2, **QUICK), "unreachable"),
                (lambda: cartc.Env(OUTBREAK, **QUICK), "commands"),
                (lambda: env.step(2), "0 to 1"), (lambda: env.step(-1), "0 to 1"),
                (lambda: envs.step([0, -1]), "0 to 1"), (lambda: envs.step([0]), "2 actions"),
                (lambda: envs.reset(seed=[1]), "1 seeds")]:
            self.assertRaisesRegex(cartc.Error, words, mistake)


if __name__ == "__main__":
    unittest.main()
