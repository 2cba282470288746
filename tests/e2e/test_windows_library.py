"""The DLL and the libretro core for Windows, under Wine."""
import test_library
import test_libretro
from support.wine import WINDOWS, borrowing, needs_wine


@needs_wine
class Library(test_library.LibraryCase):
    target = WINDOWS

    def test_a_thousand_games(self):
        self.play("many")

    def test_two_games_share_a_program_with_its_own_faults_and_unload(self):
        self.call(*self.loader())


@needs_wine
@test_libretro.needs_header
@borrowing("test_it_exports_the_interface_and_nothing_else", "test_a_trap_can_be_rewound_or_reset")
class Core(test_libretro.Contract):
    target = WINDOWS
