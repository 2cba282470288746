#include "bindings.h"

void init(void)
{
    char room[16] = {0};
    kit_numbers(-8, 200, -1600, 60000, KIT_LOWEST, 4000000000u, -5000000000, KIT_WIDEST, 1.5f,
                -2.25, true);
    kit_report(kit_loop(5));
    kit_report(kit_isOdd(3));
    cartc_vec2_t pair = kit_swap((cartc_vec2_t){1, 2});
    kit_report(10 * pair.x + pair.y);
    kit_report(kit_better(KIT_MEDAL_BRONZE) == KIT_MEDAL_SILVER);
    kit_say(room, kit_greet("Zoë", room, sizeof room));
    kit_report(kit_greet("Zoë", room, 2));
    kit_dump(room, kit_fill(room, 3));
    kit_set_doubled(42);
    kit_report(kit_get_half());
    kit_set_name("too long to fit");
    kit_say(room, kit_get_name(room, sizeof room));
    kit_record_t record = {1, -2, {3, 4}, KIT_SIDE_RIGHT, KIT_SIDE_RIGHT};
    kit_dump(&record, sizeof record);
    kit_set_tags(KIT_EXTERIOR | KIT_DOOR | KIT_SECRET);
    kit_report(kit_get_tags() & (KIT_DOOR | KIT_SECRET));
}

void update(void)
{
    kit_report(getInput() & BUTTON_RIGHT);
}
