"""A game's command line, without a window."""
import fcntl
import os
import select
import signal
import time
import wave

from PIL import Image

from support.tally import SCRIPT, TallyCase


class Headless(TallyCase):
    def test_the_screenshot_follows_the_last_frame(self):
        self.play("--frames", 12, "--screenshot", "a.png", script=SCRIPT)
        picture = Image.open(self.folder / "a.png")
        ink = (0x07, 0x18, 0x21)
        self.assertEqual([x for x in range(160) if picture.getpixel((x, 0)) == ink], [11])
        self.assertEqual([x for x in range(160) if picture.getpixel((x, 20)) == ink], [0, 1])

    def test_without_frames_a_script_sets_the_length(self):
        self.play("--record", "a.replay", script="0\n41 a\n")
        self.assertEqual(self.inspect("a.replay")["frames"], 42)

    def test_the_wav_holds_every_frame(self):
        self.play("--frames", 50, "--wav", "a.wav", script=SCRIPT)
        with wave.open(str(self.folder / "a.wav")) as sound:
            self.assertEqual(sound.getparams()[:4], (2, 2, 44100, 50 * 735))
            self.assertFalse(any(sound.readframes(10 * 735)))
            self.assertTrue(any(sound.readframes(735)))

    def test_a_trap_gives_its_kind_and_frame_and_still_the_picture(self):
        result = self.play("--frames", 99, "--screenshot", "a.png", script="7 b", status=3)
        self.assertIn("Tally: the game trapped on frame 7: unreachable executed", result.stderr)
        self.play("--frames", 7, "--screenshot", "b.png")
        self.assertEqual(self.read("a.png"), self.read("b.png"))

    def test_guest_logs_are_escaped_and_can_be_silenced(self):
        result = self.play(script="0 down")
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, r"^hello [^\x1b]+\[31m\n$")
        self.assertEqual(self.play("--log-level", "WARN", script="0 down").stderr, "")

    def test_an_endless_loop_yields_to_ctrl_c_and_to_the_time_limit(self):
        process = self.start("--record", "a.replay", script="0 down\n1\n5 up")
        process.stderr.readline()
        self.wait_for(lambda: b"frames" in self.read("a.replay"), "a recorded frame")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 3)
        self.assertIn("interrupted on frame 5", process.stderr.read())
        self.assertEqual(self.inspect("a.replay")["events"][-1], {"type": "hang", "frame": 5})
        result = self.play("--time-limit", 1, script="9 up", status=3)
        self.assertRegex(result.stderr, "frame 9.*time limit of 1 s")

    def test_a_frame_that_cannot_be_interrupted_still_fails_the_time_limit(self):
        self.write("deaf.c", """#include <cartc/host.h>
            #include <signal.h>
            static void wait_for_interrupt(void) {
                sigset_t all;
                int number;
                sigfillset(&all);
                pthread_sigmask(SIG_BLOCK, &all, NULL);
                sigwait(&all, &number);
            }
            typedef struct { int unused; } deaf_t;
            CARTC_CLASS(deaf, "deaf", deaf_t, "Swallows interrupts.",
                INLINE(wait, VOID, "Waits for one.", BODY(wait_for_interrupt();)))""")
        game = self.build_wat("""(module (import "deaf" "wait" (func $wait))
            (func (export "update") (call $wait)))""",
                              "--console", "vectron", "--host", "deaf.c", name="deaf")
        result = self.play("--time-limit", 1, "--frames", 9, game=game, status=3)
        self.assertIn("time limit of 1 s, and was stopped before frame 1", result.stderr)

    def test_logs_do_not_land_in_the_recording_when_standard_error_is_closed(self):
        self.play("--record", "a.replay", script="0 down", preexec_fn=lambda: os.close(2))
        self.assertIn("verified 1 frame", self.play("--verify", "a.replay").stdout)

    def test_an_output_waits_for_a_pipe_that_is_non_blocking(self):
        def narrow_the_pipe():
            os.set_blocking(1, False)
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, 4096)
        self.play("--frames", 3000, "--gif", "a.gif")
        piped = self.spawn(self.game, "--headless", "--frames", 3000, "--gif", "/dev/stdout",
                           preexec_fn=narrow_the_pipe)
        select.select([piped.stdout], [], [])
        time.sleep(0.1)  # so that the pipe is still full at the next write
        self.assertEqual(piped.stdout.buffer.read(), self.read("a.gif"))
        self.assertEqual(piped.wait(), 0)

    def test_ctrl_c_ends_the_wait_for_a_script(self):
        os.mkfifo(self.folder / "pipe")
        process = self.spawn(self.game, "--headless", "--input", "pipe")
        with open(self.folder / "pipe", "w"):
            process.send_signal(signal.SIGINT)
            self.assertIn("pipe: cannot read it", process.stderr.read())

    def test_size_is_accepted_with_a_warning_on_a_pixel_screen(self):
        result = self.play("--frames", 1, "--screenshot", "a.png", "--size", 32)
        self.assertIn("--size has no effect", result.stderr)
        self.assertEqual(Image.open(self.folder / "a.png").size, (160, 160))

    def test_an_output_may_have_the_name_of_a_game_that_is_on_the_path(self):
        (self.folder / "elsewhere").mkdir()
        self.env["PATH"] += f":{self.folder}"
        self.play("--frames", 7, "--record", "game", game="game", cwd=self.folder / "elsewhere")
        self.assertEqual(self.inspect("elsewhere/game")["frames"], 7)

    def test_help_is_in_the_name_of_the_game(self):
        text = self.call(self.game, "--help").stdout
        self.assertIn("Plays Tally.", text)
        self.assertIn("--import-disk", text)
        self.assertNotIn("cartc", text)

    def test_bad_usage_is_status_2_and_overwrites_nothing(self):
        replay = self.record().read_bytes()
        self.write("bad.input", "1 a\n2 jump\n")
        for options, message in [
            (["--frame", 1], "did you mean --frames?"),
            (["--frames", -1], "--frames takes a whole number"),
            (["--seed", 1 << 64], "--seed takes a whole number"),
            (["--size", 15], "from 16 to 8192"),
            (["--log-level", "loud"], "--log-level takes"),
            (["stray"], "unexpected 'stray'"),
            (["--screenshot", "a.svg"], "must end in .png"),
            (["--screenshot", "absent/a.png"], "there is no folder absent"),
            (["--gif-frames", "1-2"], "needs --gif"),
            (["--input", "absent.input"], "absent.input: cannot read it"),
            (["--input", "bad.input", "--record", "a.replay"], "bad.input:2: unknown token 'jump'"),
            (["--load-state", "absent", "--record", "a.replay"], "absent: cannot read it"),
            (["--replay", "a.replay", "--record", "./a.replay"], "would overwrite"),
            (["--record", "game"], "would overwrite"),
            (["--record", "new", "--save-state", "./new"], "would overwrite"),
            (["--export-disk", "absent/a.disk"], "there is no folder absent"),
            (["--record", "--self-check"], "--record needs a value"),
            (["--replay", "a.replay", "--seed", 1], "a replay holds its own start"),
            (["--verify", "a.replay", "--input", "bad.input"], "a replay holds its own input"),
        ]:
            with self.subTest(options):
                self.assertIn(message, self.play(*options, status=2).stderr)
        self.assertEqual(self.read("a.replay"), replay)
