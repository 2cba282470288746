/* Runs a kernel that was compiled natively: native FRAMES */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *text;
    size_t size;
} piece_t;

void update(void);

float beam[2];
uint32_t buttons;

uint32_t get_input(void)
{
    return buttons;
}

void set_position(float x, float y)
{
    beam[0] = x;
    beam[1] = y;
}

uint32_t fd_write(uint32_t fd, const piece_t *pieces, uint32_t count, uint32_t *written)
{
    (void)fd;
    (void)count;
    *written = (uint32_t)fwrite(pieces->text, 1, pieces->size, stderr);
    return 0;
}

int main(int argc, char **argv)
{
    for (long left = strtol(argv[argc - 1], NULL, 10); left > 0; left--) {
        update();
    }
    return 0;
}
