/* PNG heightmaps, written by libpng. */
#include <png.h>

#include "terrain_rig.h"

#define WIDTH 11
#define HEIGHT 9

typedef struct style {
    int colour, bits;
    bool interlaced;
} style;

static struct {
    png_byte bytes[4096];
    size_t size;
} file;

static void append(png_structp png, png_bytep bytes, size_t size)
{
    (void)png;
    ck_assert(file.size + size <= sizeof file.bytes);
    memcpy(file.bytes + file.size, bytes, size);
    file.size += size;
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static unsigned white(style s)
{
    return (1U << s.bits) - 1;
}

static unsigned level(style s, size_t x, size_t y)
{
    return (unsigned)(x * 4099 + y * 523) & white(s);
}

/* The palette runs from white to black, so that an index is not its level. */
static png_structp begin(style s, png_infop *info, unsigned width, unsigned height)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    *info = png_create_info_struct(png);
    file.size = 0;
    png_set_write_fn(png, NULL, append, flush_nothing);
    png_set_IHDR(png, *info, width, height, s.bits, s.colour, s.interlaced, 0, 0);
    png_set_gAMA(png, *info, 0.3);
    if (s.colour == PNG_COLOR_TYPE_PALETTE) {
        png_color palette[256];
        for (unsigned i = 0; i <= white(s); i++)
            memset(&palette[i], (int)(255 - i * 255 / white(s)), sizeof palette[i]);
        png_set_PLTE(png, *info, palette, (int)white(s) + 1);
    }
    return png;
}

static void finish(png_structp png, png_infop info, png_bytep *rows)
{
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
}

/* Any alpha is 1: all but transparent. */
static void write_pattern(style s)
{
    png_infop info;
    png_structp png = begin(s, &info, WIDTH, HEIGHT);
    const size_t channels = png_get_channels(png, info);
    png_bytep rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        png_bytep at = rows[y] = DG_NEW(test_pool(), png_byte, 8 * WIDTH);
        for (size_t i = 0; i < WIDTH * channels; i++) {
            const bool is_alpha = channels % 2 == 0 && i % channels == channels - 1;
            const unsigned value = is_alpha ? 1 : level(s, i / channels, y);
            if (s.bits == 16)
                *at++ = (png_byte)(value >> 8);
            *at++ = (png_byte)(s.colour == PNG_COLOR_TYPE_PALETTE ? white(s) - value : value);
        }
    }
    finish(png, info, rows);
    land.options = (dg_terrain_options){.has_size = true,
                                        .has_height = true,
                                        .size = {5, 16},
                                        .height = {-10, 30},
                                        .origin = {100, 200}};
}

static const style STYLES[] = {
    {PNG_COLOR_TYPE_GRAY, 1, false},       {PNG_COLOR_TYPE_GRAY, 2, true},
    {PNG_COLOR_TYPE_GRAY, 4, false},       {PNG_COLOR_TYPE_GRAY, 8, false},
    {PNG_COLOR_TYPE_GRAY, 16, false},      {PNG_COLOR_TYPE_GRAY, 16, true},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false},
    {PNG_COLOR_TYPE_RGB, 8, true},         {PNG_COLOR_TYPE_RGB, 16, false},
    {PNG_COLOR_TYPE_RGBA, 8, false},       {PNG_COLOR_TYPE_RGBA, 16, true},
    {PNG_COLOR_TYPE_PALETTE, 4, true},     {PNG_COLOR_TYPE_PALETTE, 8, false},
};

START_TEST(height_is_linear_in_the_stored_level)
{
    const style s = STYLES[_i];
    write_pattern(s);
    read_terrain("map.dat", file.bytes, file.size);
    assert_place(100, 200, 0.5, 2);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            assert_near(sample(x, HEIGHT - 1 - y), -10 + 40.0 * level(s, x, y) / white(s), 1e-13);
    ck_assert_str_eq(land.notes, "");
}

/* Two by two pixels of 8 bits, with heights from 0 to 1. */
static void read_square(int colour, png_bytep top, png_bytep bottom, png_color_16 *transparent)
{
    png_infop info;
    png_structp png = begin((style){colour, 8, false}, &info, 2, 2);
    if (transparent)
        png_set_tRNS(png, info, NULL, 0, transparent);
    finish(png, info, (png_bytep[]){top, bottom});
    land.options = (dg_terrain_options){
        .has_size = true, .has_height = true, .size = {1, 1}, .height = {0, 1}, .origin = {0, 0}};
    read_terrain("a.png", file.bytes, file.size);
}

START_TEST(colours_count_by_their_luma)
{
    read_square(PNG_COLOR_TYPE_RGB, (png_byte[]){255, 0, 0, 0, 255, 0},
                (png_byte[]){0, 0, 255, 255, 255, 255}, NULL);
    assert_near(sample(0, 1), 0.299, 1e-15);
    assert_near(sample(1, 1), 0.587, 1e-15);
    assert_near(sample(0, 0), 0.114, 1e-15);
    ck_assert_double_eq(sample(1, 0), 1);
}

START_TEST(transparent_pixels_are_gaps)
{
    read_square(PNG_COLOR_TYPE_GRAY_ALPHA, (png_byte[]){9, 0, 255, 255},
                (png_byte[]){255, 9, 255, 255}, NULL);
    ck_assert_double_eq(sample(0, 1), 1);
    assert_note("filled 1 of 4");
    read_square(PNG_COLOR_TYPE_GRAY, (png_byte[]){9, 255}, (png_byte[]){255, 9},
                &(png_color_16){.gray = 9});
    ck_assert_double_eq(sample(0, 1), 1);
    assert_note("filled 2 of 4");
}

START_TEST(an_image_needs_its_size_and_height)
{
    write_pattern(STYLES[3]);
    land.options.size[1] = 0;
    refuse_terrain("a.png", file.bytes, file.size, "[5, 0]|above zero");
    land.options.has_height = false;
    refuse_terrain("a.png", file.bytes, file.size, "size: [x, y]|height: [at black, at white]");
}

START_TEST(a_header_alone_is_not_believed)
{
    png_infop info;
    png_structp png = begin(STYLES[4], &info, _i ? 8000 : 90000, 8000);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", (png_const_bytep) "x", 1);
    png_destroy_write_struct(&png, &info);
    refuse_terrain("a.png", file.bytes, file.size, _i ? "cannot hold 8000 x 8000" : "at most");
}

START_TEST(a_damaged_png_is_refused)
{
    write_pattern(STYLES[5]);
    refuse_each_cut("a.png", file.bytes, file.size);
    survive_damage("a.png", file.bytes, file.size);
    file.bytes[file.size - 14] ^= 1;
    refuse_terrain("a.png", file.bytes, file.size, "damaged|CRC");
}

SUITE(terrain_png)
{
    ADD_LOOP(tests, height_is_linear_in_the_stored_level, STYLES);
    tcase_add_test(tests, colours_count_by_their_luma);
    tcase_add_test(tests, transparent_pixels_are_gaps);
    tcase_add_test(tests, an_image_needs_its_size_and_height);
    tcase_add_loop_test(tests, a_header_alone_is_not_believed, 0, 2);
    tcase_add_test(tests, a_damaged_png_is_refused);
}
