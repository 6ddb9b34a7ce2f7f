#include "jobs/heatmap/font.h"

enum { STRIP_GLYPHS = 14, SPACE_WIDTH = 3 };

/* From ' ' to '~'. */
static const char strips[][GLYPH_ROWS][STRIP_GLYPHS * (GLYPH_COLUMNS + 1)] = {
    {
        "      #     # #    # #    #   ##  #  ##   #       #   #      #                     ",
        "      #     # #    # #   #### ##  # #  #  #      #     #    ###     #              ",
        "      #           ##### # #      #  #  #        #       #    #      #              ",
        "      #            # #   ###    #    ##         #       #   # #   #####       #### ",
        "      #           #####   # #  #    # # #       #       #           #              ",
        "                   # #  ####  #  ## #  #        #       #           #    #         ",
        "      #            # #    #   #  ##  ## #        #     #                 #         ",
        "                                                  #   #                 #          ",
        "                                                                                   ",
    },
    {
        "        #    ###    #    ###  ####     #  #####  ###  #####  ###   ###             ",
        "        #   #   # ###   #   #     #   ##  #     #         # #   # #   #            ",
        "       #    #   #   #       #     #  # #  ####  #        #  #   # #   # #      #   ",
        "       #    #   #   #     ##   ###  #  #      # ####     #   ###   ####            ",
        "       #    #   #   #    #        # #####     # #   #   #   #   #     #            ",
        "      #     #   #   #   #         #    #      # #   #   #   #   #     #        #   ",
        "#     #      ###  ##### ##### ####     #  ####   ###    #    ###   ###  #      #   ",
        "                                                                              #    ",
        "                                                                                   ",
    },
    {
        "                  ###    ###   ###  ####   #### ####  ####  ####   #### #   # ###  ",
        "  #         #        #  #   # #   # #   # #     #   # #     #     #     #   #  #   ",
        " #    ####   #       #  # ### #   # #   # #     #   # #     #     #     #   #  #   ",
        "#             #    ##   # # # ##### ####  #     #   # ###   ###   #  ## #####  #   ",
        " #    ####   #     #    # ### #   # #   # #     #   # #     #     #   # #   #  #   ",
        "  #         #           #     #   # #   # #     #   # #     #     #   # #   #  #   ",
        "                   #     #### #   # ####   #### ####  ####  #      #### #   # ###  ",
        "                                                                                   ",
        "                                                                                   ",
    },
    {
        "   #  #   # #     #   # #   #  ###  ####   ###  ####   #### ##### #   # #   # #   #",
        "   #  #  #  #     ## ## ##  # #   # #   # #   # #   # #       #   #   # #   # #   #",
        "   #  # #   #     # # # # # # #   # #   # #   # #   # #       #   #   # #   # #   #",
        "   #  ##    #     #   # #  ## #   # ####  #   # ####   ###    #   #   #  # #  # # #",
        "   #  # #   #     #   # #   # #   # #     #   # #  #      #   #   #   #  # #  # # #",
        "#  #  #  #  #     #   # #   # #   # #     #   # #   #     #   #   #   #   #   ## ##",
        " ##   #   # ####  #   # #   #  ###  #      ###  #   # ####    #    ###    #   #   #",
        "                                             ##                                    ",
        "                                                                                   ",
    },
    {
        "#   # #   # ##### ##    #     ##     #          #           #              #       ",
        "#   # #   #     # #     #      #    # #          #          #              #       ",
        " # #   # #     #  #      #     #                       ##   ###    ###   ###   ##  ",
        "  #     #     #   #      #     #                         #  #  #  #     #  #  #  # ",
        " # #    #    #    #      #     #                       ###  #  #  #     #  #  #### ",
        "#   #   #   #     #       #    #                      #  #  #  #  #     #  #  #    ",
        "#   #   #   ##### #       #    #                       ###  ###    ###   ###   ### ",
        "                  ##          ##          ####                                     ",
        "                                                                                   ",
    },
    {
        " ##         #     #      #    #     #                                              ",
        "#           #                 #     #                                              ",
        "###    ###  ###   #      #    #  #  #     ####  ###    ##   ###    ###  # #    ### ",
        "#     #  #  #  #  #      #    # #   #     # # # #  #  #  #  #  #  #  #  ##    #    ",
        "#     #  #  #  #  #      #    ##    #     # # # #  #  #  #  #  #  #  #  #      ##  ",
        "#     #  #  #  #  #      #    # #   #     # # # #  #  #  #  #  #  #  #  #        # ",
        "#      ###  #  #  #      #    #  #   #    # # # #  #   ##   ###    ###  #     ###  ",
        "         #               #                                  #        #             ",
        "       ##               #                                   #        #             ",
    },
    {
        " #                                         ##   #     ##         ",
        " #                                         #    #      #         ",
        "###   #  #  #   # #   # #   # #  #  ####   #    #      #     # # ",
        " #    #  #  #   # # # #  # #  #  #     #  #     #       #   # #  ",
        " #    #  #   # #  # # #   #   #  #   ##    #    #      #         ",
        " #    #  #   # #  # # #  # #  #  #  #      #    #      #         ",
        "  #    ###    #    # #  #   #  ###  ####   ##   #     ##         ",
        "                                 #              #                ",
        "                               ##                                ",
    },
};

label label_of(cofi_text text)
{
    static const char from_u00c0[] =
        "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    const unsigned char *at = (const unsigned char *)text.bytes, *end = at + text.size;
    label made = {0};
    for (char *out = made.text; at < end && out < made.text + sizeof made.text - 1; out++) {
        unsigned char first = *at++;
        bool continues = first >= 0xC0 && at < end && (*at & 0xC0) == 0x80;
        *out = (char)(first >= ' ' && first <= '~' ? first
                      : first == 0xC3 && continues ? from_u00c0[*at & 0x3F]
                                                   : '?');
        while (continues && at < end && (*at & 0xC0) == 0x80)
            at++;
    }
    return made;
}

bool glyph_has(char character, int column, int row)
{
    int glyph = character - ' ';
    return strips[glyph / STRIP_GLYPHS][row][glyph % STRIP_GLYPHS * (GLYPH_COLUMNS + 1) + column] ==
           '#';
}

int glyph_width(char character)
{
    for (int column = GLYPH_COLUMNS - 1; column >= 0; column--)
        for (int row = 0; row < GLYPH_ROWS; row++)
            if (glyph_has(character, column, row))
                return column + 2;
    return SPACE_WIDTH;
}
