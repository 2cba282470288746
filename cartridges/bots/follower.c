/* Keeps its right hand on a wall. That can circle one island for ever, so when it has come full
 * circle it lets go, and walks straight to another wall. */
#include "client.h"

const bot_identity_t identity = {"Wall Follower", 1, 0, 0};

typedef struct {
    int x;
    int y;
    heading_t heading;
} pose_t;

static pose_t pose;
static bool holds_wall;

/* Brent's way of finding a cycle: wait to pass a mark, and move it at doubling intervals. */
static pose_t mark;
static int steps_from_mark;
static int mark_interval;
static int steps_until_letting_go; /* 0 until a circle is found */

static void take_hold(void)
{
    holds_wall = true;
    pose.heading = turned(pose.heading, 3);
    mark = pose;
    steps_from_mark = 0;
    mark_interval = 1;
}

static void watch_for_circle(void)
{
    steps_from_mark++;
    if (steps_until_letting_go) {
        if (!--steps_until_letting_go) {
            holds_wall = false;
            pose.heading = turned(pose.heading, 3);
        }
    } else if (pose.x == mark.x && pose.y == mark.y && pose.heading == mark.heading) {
        say("I have been here before; trying another wall.");
        steps_until_letting_go = 1 + getRandomInt(0, steps_from_mark);
    } else if (steps_from_mark == mark_interval) {
        mark = pose;
        steps_from_mark = 0;
        mark_interval *= 2;
    }
}

/* Right if it can, or else straight on, left, or back. */
static heading_t along_wall(void)
{
    heading_t heading = turned(pose.heading, 1);
    for (int tries = 1; tries < HEADING_COUNT && !has_way(heading); tries++) {
        heading = turned(heading, 3);
    }
    return heading;
}

void play_turn(void)
{
    if (!holds_wall && !has_way(pose.heading)) {
        take_hold();
    }
    heading_t heading = holds_wall ? along_wall() : pose.heading;
    if (advance(heading)) {
        pose = (pose_t){pose.x + heading_dx(heading), pose.y + heading_dy(heading), heading};
        if (holds_wall) {
            watch_for_circle();
        }
    }
}
