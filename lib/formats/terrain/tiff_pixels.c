/* What a TIFF's pixels are made of, and the value of each. */
#include "formats/terrain/tiff_file.h"

/* Programs disagree on the order of the bytes in 24 bits. */
static bool read_sample_type(dg_tiff *t, dg_tiff_pixels *p)
{
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_SAMPLEFORMAT, &p->format);
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_BITSPERSAMPLE, &p->bits);
    const int bits = p->bits;
    const bool whole = p->format == SAMPLEFORMAT_UINT || p->format == SAMPLEFORMAT_INT;
    return (whole && ((bits >= 1 && bits <= 32 && bits != 24) || bits == 64)) ||
           (p->format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) ||
           DG_BAD_FILE(t->r,
                       "the samples have %d bits in format %d; expected integers of 1 to 32 bits "
                       "(but not 24) or 64, or floats of 16, 32 or 64",
                       bits, p->format);
}

static bool read_colours(dg_tiff *t, dg_tiff_pixels *p)
{
    uint16_t photometric = PHOTOMETRIC_MINISBLACK, compression = COMPRESSION_NONE;
    TIFFGetField(t->handle, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_COMPRESSION, &compression);
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        TIFFSetField(t->handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        photometric = PHOTOMETRIC_RGB;
    p->is_inverted = photometric == PHOTOMETRIC_MINISWHITE;
    p->colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    const bool known = photometric == PHOTOMETRIC_PALETTE
                           ? p->format == SAMPLEFORMAT_UINT && p->bits <= 16 &&
                                 TIFFGetField(t->handle, TIFFTAG_COLORMAP, &p->palette[0],
                                              &p->palette[1], &p->palette[2])
                           : photometric <= PHOTOMETRIC_MASK;
    return (known && p->colours <= p->bands) ||
           DG_BAD_FILE(t->r,
                       "the TIFF's colours are of kind %d, in %d bands; expected heights, "
                       "grey, RGB or a palette",
                       photometric, p->bands);
}

/* The extra samples are a pixel's last. */
static void find_alpha(const dg_tiff *t, dg_tiff_pixels *p)
{
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(t->handle, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int band = p->bands - count, i = 0; i < count && !p->alpha; band++, i++)
        if (band >= p->colours && kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            p->alpha = band;
            p->is_premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        }
}

bool dg_tiff_describe_pixels(dg_tiff *t)
{
    dg_tiff_pixels *p = &t->pixels;
    *p = (dg_tiff_pixels){.bands = 1};
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_SAMPLESPERPIXEL, &p->bands);
    if (!read_sample_type(t, p) || !read_colours(t, p))
        return false;
    find_alpha(t, p);
    const double levels = ldexp(1, p->palette[0] ? 16 : p->bits);
    p->black = p->format == SAMPLEFORMAT_INT ? -levels / 2 : 0;
    p->white = p->format == SAMPLEFORMAT_IEEEFP ? 1 : p->black + levels - 1;
    return true;
}

/* IEEE 754's binary16: a sign, 5 bits of exponent, and 10 of fraction. */
static double half_float(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? NAN
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* Samples of odd sizes follow each other bit by bit, the highest first. */
static uint64_t packed_at(const uint8_t *row, size_t index, unsigned bits)
{
    const size_t start = index * bits, end = start + bits;
    uint64_t word = 0;
    for (size_t i = start / 8; i < (end + 7) / 8; i++)
        word = word << 8 | row[i];
    return word >> (8 - end % 8) % 8 & (((uint64_t)1 << bits) - 1);
}

/* libtiff has put the bytes in this machine's order, and each row is aligned. */
static inline double sample_at(const dg_tiff_pixels *p, const void *row, size_t i)
{
    if (p->format == SAMPLEFORMAT_IEEEFP)
        return p->bits == 32   ? ((const float *)row)[i]
               : p->bits == 64 ? ((const double *)row)[i]
                               : half_float(((const uint16_t *)row)[i]);
    const uint64_t word = p->bits == 8    ? ((const uint8_t *)row)[i]
                          : p->bits == 16 ? ((const uint16_t *)row)[i]
                          : p->bits == 32 ? ((const uint32_t *)row)[i]
                          : p->bits == 64 ? ((const uint64_t *)row)[i]
                                          : packed_at(row, i, p->bits);
    const uint64_t sign = (uint64_t)1 << (p->bits - 1);
    return p->format == SAMPLEFORMAT_INT ? (double)(int64_t)((word ^ sign) - sign) : (double)word;
}

static inline double channel(const dg_tiff_pixels *p, const dg_tiff_row *row, size_t x, int which)
{
    const size_t band = which == DG_ALPHA ? (size_t)p->alpha : (size_t)which;
    return sample_at(p, row->channels[which], row->is_planar ? x : x * p->bands + band);
}

static inline double value_at(const dg_tiff *t, const dg_tiff_row *row, size_t x)
{
    const dg_tiff_pixels *p = &t->pixels;
    double value = channel(p, row, x, 0);
    if (p->colours == 3)
        value = dg_luma(value, channel(p, row, x, 1), channel(p, row, x, 2));
    value = dg_unless_gap(value, t->no_data);
    if (p->palette[0] && !isnan(value))
        value = dg_luma(p->palette[0][(size_t)value], p->palette[1][(size_t)value],
                        p->palette[2][(size_t)value]);
    if (!p->alpha)
        return value;
    const double alpha = channel(p, row, x, DG_ALPHA);
    return !(alpha > 0) ? NAN : p->is_premultiplied ? value * p->white / alpha : value;
}

void dg_tiff_convert_row(const dg_tiff *t, const dg_tiff_row *row, size_t count, double *heights)
{
    const ptrdiff_t step = t->east_first ? -1 : 1;
    for (size_t x = 0; x < count; x++) {
        const double value = row ? value_at(t, row, x) : NAN;
        double *height = heights + step * (ptrdiff_t)x;
        if (!t->is_mask)
            *height = t->offset + t->scale * value;
        else if (!(value > 0))
            *height = NAN;
    }
}
