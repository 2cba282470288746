// A host class in C++: the level that is being played.
#include <cartc/host.h>

#include <map>
#include <string>

enum Tag : uint32_t { EXTERIOR = 1, DOOR = 2, DARK = 4 };

class Level
{
  public:
    int32_t index = 1;
    uint32_t tags = EXTERIOR;
    std::string title = "The yard";

    void enter(const std::string &name)
    {
        index = indices.at(name); // throws if there is no such level
        title = "The " + name;
    }

    std::string describe() const
    {
        return title + ", level " + std::to_string(index);
    }

  private:
    // It never changes, so snapshots need not hold it.
    const std::map<std::string, int32_t> indices = {{"yard", 1}, {"cellar", 2}};
};

/* clang-format off */
CARTC_CLASS(level, "level", Level, "The level that is being played.",
    FLAGS(tags, uint32_t, "What a level has.",
        VALUE(EXTERIOR, "Open sky."), VALUE(DOOR, "A way out."), VALUE(DARK, "No light.")),
    VARIABLE(index, I32, "Its number."),
    VARIABLE(tags, FLAGS(tags), "What it has."),
    VARIABLE(title, STRING, "What players call it."),
    METHOD(enter, &Level::enter, VOID, "Goes to another level.", ARG(STRING, name, "Which one.")),
    METHOD(describe, &Level::describe, RETURNS(STRING, "A line of text."), "Says where this is."),
    METHOD(has, [](const Level &level, uint32_t wanted) { return (level.tags & wanted) == wanted; },
        RETURNS(BOOL, "Whether it has them all."), "Tests its tags.", ARG(FLAGS(tags), wanted, "Any.")),
    METHOD(say, [](std::string text) { cartc_log(LOG_LOG, "%s", text.c_str()); },
        VOID, "Writes to the log.", ARG(TEXT, text, "A line.")))
/* clang-format on */
