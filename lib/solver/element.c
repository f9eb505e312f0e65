#include "solver/internal.h"
#include "solver/pairs.h"

void dg_to_support(const dg_element *element, const double *vector, double *over_support)
{
    const int count = element->shape->count, width = element->shape->width;
    for (int k = 0; k < width; k++) {
        double sum = element->map ? 0 : vector[k];
        for (int i = 0; element->map && i < count; i++)
            sum = dg_cancelling_sum(sum, element->map[i * width + k] * vector[i]);
        over_support[k] = sum;
    }
}

/* matrix += weight a' b, for a and b over the shape's support */
static void add_product(const dg_shape *shape, const double *restrict a, const double *restrict b,
                        double weight, double *restrict matrix)
{
    const int width = shape->width, *slots = shape->slots;
    for (int i = 0; i < width; i++, slots += width) {
        const double scaled = weight * a[i];
        if (scaled == 0)
            continue;
        for (int j = 0; j < width; j++)
            matrix[slots[j]] += scaled * b[j];
    }
}

void dg_add_outer_product(const dg_shape *shape, const double *jacobian, double weight,
                          double *matrix)
{
    add_product(shape, jacobian, jacobian, weight, matrix);
}

/* Sums the rows' products first, so that each entry of the matrix is looked up once. */
static void add_usual_rows(const dg_shape *shape, dg_row *const *rows, int count, double h,
                           double *matrix)
{
    const int *slots = shape->slots;
    for (int i = 0; i < DG_USUAL_WIDTH; i++, slots += DG_USUAL_WIDTH) {
        dg_pair sum[DG_USUAL_WIDTH / 2] = {{0}};
        for (int r = 0; r < count; r++) {
            const double scale = h * rows[r]->weight * rows[r]->jacobian[i];
#pragma GCC unroll 4
            for (int j = 0; j < DG_USUAL_WIDTH / 2; j++)
                sum[j] += scale * ((const dg_pair *)rows[r]->jacobian)[j];
        }
#pragma GCC unroll 8
        for (int j = 0; j < DG_USUAL_WIDTH; j++)
            matrix[slots[j]] += sum[j / 2][j % 2];
    }
}

void dg_add_rows(dg_row *const *rows, int count, double h, double *matrix)
{
    const dg_shape *shape = rows[0]->shape;
    if (shape->width == DG_USUAL_WIDTH)
        add_usual_rows(shape, rows, count, h, matrix);
    else
        for (int r = 0; r < count; r++)
            dg_add_outer_product(shape, rows[r]->jacobian, h * rows[r]->weight, matrix);
}

void dg_add_element_matrix(const dg_element *element, const double *local, double *matrix)
{
    const dg_shape *shape = element->shape;
    const ptrdiff_t count = shape->count, width = shape->width;
    if (!element->map) {
#pragma GCC unroll 4
        for (int i = 0; i < count * count; i++)
            matrix[shape->slots[i]] += local[i];
        return;
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            add_product(shape, element->map + i * width, element->map + j * width,
                        local[i * count + j], matrix);
}

void dg_add_element_force(const dg_element *element, const double *local, double *force)
{
    const dg_shape *shape = element->shape;
    for (int i = 0; i < shape->count; i++)
        if (!element->map)
            force[shape->support[i]] += local[i];
        else
            for (int k = 0; k < shape->width; k++)
                force[shape->support[k]] += element->map[i * shape->width + k] * local[i];
}
