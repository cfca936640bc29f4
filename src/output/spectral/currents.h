/* The Fourier transform in space of a surface's equivalent currents, Z n x H and E x n, over this rank's part. */
#ifndef TW_OUTPUT_SPECTRAL_CURRENTS_H
#define TW_OUTPUT_SPECTRAL_CURRENTS_H

#include "mesh/extent.h"
#include "output/spectral/surface.h"

/* A wave vector has eight images. Bit c of an image's number changes the sign of component c. */
enum { TW_IMAGES = 8, TW_CURRENT_PARTS = 6 };

static inline double tw_image_sign(int image, int axis) { return image >> axis & 1 ? -1 : 1; }

typedef struct tw_currents tw_currents;

/* Plans for wave numbers up to `most`. `box` bounds the surface's points on all ranks. The pool owns *currents. */
tw_status tw_currents_create(tw_pool *pool, const tw_surface *surface, tw_extent box, double most,
                             tw_currents **currents);

/* Takes the fields that the surface holds now. */
void tw_currents_take(tw_currents *currents, double impedance);

/* Sets the integrals of the currents times exp(-i q . x), for each image of q. The threads of a team may call it side
 * by side. It is quickest while a thread's q[2] stays the same. */
void tw_currents_transform(const tw_currents *currents, const double q[3],
                           double complex sums[TW_IMAGES][TW_CURRENT_PARTS]);

#endif
