/* The steps from a file and its settings to a case. */
#include "base/c_locale.h"
#include "base/comm.h"
#include "base/text_file.h"
#include "case/document.h"
#include "case/identity.h"
#include "case/reader.h"
#include "case/settings.h"

#include <string.h>

typedef struct {
  tw_source source; /* without bytes until the file is read */
  const char *const *settings;
  int setting_count;
} request;

static tw_status read_file(tw_pool *scratch, tw_source *source) {
  tw_text text;
  TW_TRY(tw_read_file(scratch, source->start.source, "case", TW_CASE_MAX_BYTES, &text));
  source->bytes = text.bytes, source->length = text.length;
  return TW_OK;
}

static tw_status fill_case(tw_pool *scratch, request *asked, tw_case *problem) {
  problem->path = tw_pool_printf(&problem->pool, "%s", asked->source.start.source);
  if (!problem->path) return TW_NO_MEMORY;
  if (!asked->source.bytes) TW_TRY(read_file(scratch, &asked->source));
  const tw_node *root;
  TW_TRY(tw_document_parse(scratch, &asked->source, &root));
  for (int i = 0; i < asked->setting_count; i++) TW_TRY(tw_apply_setting(scratch, asked->settings[i], &root));
  TW_TRY(tw_read_case(scratch, root, problem));
  return tw_write_identity(scratch, problem);
}

static tw_status fill_case_in_c_locale(tw_context *context, request *asked, tw_case *problem) {
  locale_t callers;
  TW_TRY(tw_enter_c_locale(context, &callers));
  tw_pool scratch = {.context = context};
  const tw_status status = fill_case(&scratch, asked, problem);
  tw_pool_free(&scratch);
  tw_leave_c_locale(callers);
  return status;
}

static tw_status create_case(tw_context *context, request asked, tw_case **problem) {
  tw_pool pool = {.context = context};
  *problem = tw_pool_alloc(&pool, 1, sizeof **problem);
  if (*problem) (*problem)->pool = pool;
  const tw_status status =
      tw_agree(context, *problem ? fill_case_in_c_locale(context, &asked, *problem) : TW_NO_MEMORY);
  if (status != TW_OK) {
    tw_case_free(*problem);
    *problem = NULL;
  }
  return status;
}

tw_status tw_case_read(tw_context *context, const char *path, const char *const *settings, int setting_count,
                       tw_case **problem) {
  return create_case(context, (request){{NULL, 0, {path, 1, 1}}, settings, setting_count}, problem);
}

tw_status tw_case_parse(tw_context *context, const char *text, const char *path, const char *const *settings,
                        int setting_count, tw_case **problem) {
  return create_case(context, (request){{text, strlen(text), {path, 1, 1}}, settings, setting_count}, problem);
}

void tw_case_free(tw_case *problem) {
  if (problem) tw_pool_free(&problem->pool);
}
