#include "physics/filter.h"

/* The variables form a tridiagonal system. Elimination from the first one on needs no back substitution, since the
 * outputs are eliminated along with the inputs. */
double complex tw_filter_response(const tw_filter *filter, double frequency) {
  double complex response = filter->direct, in = 0, out = 0, pivot = 1;
  for (int i = 0; i < filter->count; i++) {
    const tw_variable *x = &filter->variable[i];
    const double turn = i ? x[-1].turn : 0;
    const double complex factor = turn / pivot;
    in = x->in - factor * in;
    out = x->out + factor * out;
    pivot = x->decay - I * frequency + factor * turn;
    response += in * out / pivot;
  }
  return response;
}

void tw_filter_matrix(const tw_filter *filter, int stride, double *matrix) {
  for (int64_t i = 0; i < filter->count; i++) {
    matrix[i * stride + i] = -filter->variable[i].decay;
    if (i == 0) continue;
    matrix[(i - 1) * stride + i] = filter->variable[i - 1].turn;
    matrix[i * stride + i - 1] = -filter->variable[i - 1].turn;
  }
}
