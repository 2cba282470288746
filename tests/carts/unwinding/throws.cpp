// Each frame throws through a destructor, and logs what was caught. On frame 3 nothing catches it.
extern "C" void say(int number);

struct Damage {
    int amount;
};

struct Unheard {};

struct Loud {
    int number;
    ~Loud()
    {
        say(number);
    }
};

static int frame;

__attribute__((noinline)) static void strike()
{
    if (frame == 3) {
        throw Unheard(); // first
    }
    if (frame) {
        throw Damage{frame * 10};
    }
}

__attribute__((noinline)) static void fight()
{
    Loud loud{-1};
    strike(); // second
    say(0);
}

extern "C" __attribute__((export_name("update"))) void update()
{
    try {
        try {
            fight(); // third
        } catch (const Damage &damage) {
            if (frame == 2) {
                throw;
            }
            say(damage.amount);
        }
    } catch (const Damage &damage) {
        say(damage.amount + 1);
    }
    frame++;
}
