#include "arguments.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name, *value, *purpose;
} options[OPTION_LIMIT] = {
    [OUTPUT_OPTION] = {"--output", "DIR", "the folder for the results (default: CASE.out)"},
    [SET_OPTION] = {"--set", "KEY=VALUE", "override a key, as in time.end=2; repeatable"},
    [RESUME_OPTION] = {"--resume", NULL, "continue from the folder's checkpoint"},
    [DIMENSION_OPTION] = {"--dimension", "D", "2 for triangles, or 3 (default) for tetrahedra"},
    [ORDER_OPTION] = {"--order", "N", "the polynomial degree, 1 to 8 (default: 4)"},
    [ELEMENTS_OPTION] = {"--elements", "K", "about this many elements"},
    [PRECISION_OPTION] = {"--precision", "P", "single (default) or double"},
    [INTEGRATOR_OPTION] = {"--integrator", "I", "auto (default), ader or lserk"},
    [OUTPUT_FILE_OPTION] = {"--output", "OUT.npy", "the file for the result"},
    [SWEEPS_OPTION] = {"--sweeps", "S", "do this many sweeps"},
    [TOLERANCE_OPTION] = {"--tolerance", "T", "solve until the residual is this part of its start"},
    [DIELECTRIC_OPTION] = {"-d", "rrggbb=EPS", "give a colour a relative permittivity; repeatable"},
    [PICTURES_OPTION] = {"--output", "DIR", "the folder for the pictures (default: IMAGE.out)"},
    [NO_PICTURES_OPTION] = {"--no-pictures", NULL, "write no file"},
    [BACKEND_OPTION] = {"--backend", "B", "auto (default), cpu, cuda or reference"},
    [THREADS_OPTION] = {"--threads", "T", "the number of threads (default: as many as pay)"},
    [JSON_OPTION] = {"--json", NULL, "print the report as JSON"},
    [HELP_OPTION] = {"--help", NULL, "print this help"},
};

static const char *const backend_names[] = {[TW_BACKEND_AUTO] = "auto",
                                            [TW_BACKEND_CPU] = "cpu",
                                            [TW_BACKEND_CUDA] = "cuda",
                                            [TW_BACKEND_REFERENCE] = "reference"};

/* getopt_long gives these beside our own, which it gives plus FIRST_OPTION. */
enum { OPERAND = 1, MISSING_VALUE = ':', SHORT_HELP = 'h', SHORT_DIELECTRIC = 'd', FIRST_OPTION = 256 };

static tw_status read_count(invocation *call, option_id id, const char *text, int64_t most, int64_t *count) {
  char *end;
  errno = 0;
  *count = strtoll(text, &end, 10);
  if (*end || *count < 1)
    return FAIL(call, TW_BAD_INPUT, "%s cannot be \"%s\"; give a whole number above 0", options[id].name, text);
  if (errno || *count > most) return FAIL(call, TW_BAD_INPUT, "%s %s is too large", options[id].name, text);
  return TW_OK;
}

static tw_status read_small_count(invocation *call, option_id id, const char *text, int *count) {
  int64_t wide;
  TRY(read_count(call, id, text, INT_MAX, &wide));
  *count = (int)wide;
  return TW_OK;
}

static tw_status read_backend(invocation *call, const char *text) {
  int index;
  TRY(tw_choose(call->context, "back end", text, backend_names, sizeof backend_names / sizeof *backend_names, &index));
  call->options.backend = (tw_backend_kind)index;
  return TW_OK;
}

static tw_status take_option(invocation *call, option_id id, const char *value) {
  if (options[id].value && !value[0])
    return FAIL(call, TW_BAD_INPUT, "%s needs a value; write %s %s", options[id].name, options[id].name,
                options[id].value);
  if (id == DIMENSION_OPTION) return read_small_count(call, id, value, &call->workload.dimension);
  if (id == ORDER_OPTION) return read_small_count(call, id, value, &call->workload.order);
  if (id == ELEMENTS_OPTION) return read_count(call, id, value, INT64_MAX, &call->workload.elements);
  if (id == THREADS_OPTION) return read_small_count(call, id, value, &call->options.threads);
  if (id == BACKEND_OPTION) return read_backend(call, value);
  if (id == OUTPUT_OPTION || id == PICTURES_OPTION) call->folder = value;
  if (id == OUTPUT_FILE_OPTION) call->output_file = value;
  if (id == SWEEPS_OPTION) call->sweeps = value;
  if (id == TOLERANCE_OPTION) call->tolerance = value;
  if (id == NO_PICTURES_OPTION) call->no_pictures = true;
  if (id == SET_OPTION || id == DIELECTRIC_OPTION) call->settings[call->setting_count++] = value;
  if (id == PRECISION_OPTION) call->workload.precision = value;
  if (id == INTEGRATOR_OPTION) call->workload.integrator = value;
  if (id == RESUME_OPTION) call->resume = true;
  if (id == JSON_OPTION) call->json = true;
  if (id == HELP_OPTION) call->help = true;
  return TW_OK;
}

static tw_status take_operand(const command *chosen, invocation *call, const char *word) {
  if (chosen->operand_then_folder && call->path && !call->folder) {
    call->folder = word;
    return word[0] ? TW_OK : FAIL(call, TW_BAD_INPUT, "the folder's name is empty; give \".\" for the current one");
  }
  if (!chosen->operand || call->path)
    return FAIL(call, TW_BAD_INPUT, "unexpected argument \"%s\"; see \"tetwave %s --help\"", word, chosen->name);
  call->path = word;
  return TW_OK;
}

static tw_status refuse_option(const command *chosen, invocation *call, const char *word) {
  if (optopt >= FIRST_OPTION) return FAIL(call, TW_BAD_INPUT, "%s takes no value", options[optopt - FIRST_OPTION].name);
  const char *known[OPTION_LIMIT];
  int count = 0, index;
  for (; chosen->options[count]; count++) known[count] = options[chosen->options[count]].name;
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
  return tw_choose(call->context, "option", name, known, count, &index);
}

static tw_status take_word(const command *chosen, invocation *call, int found, const char *word) {
  const char *value = optarg ? optarg : "";
  if (found >= FIRST_OPTION) return take_option(call, (option_id)(found - FIRST_OPTION), value);
  if (found == SHORT_HELP) return take_option(call, HELP_OPTION, "");
  if (found == SHORT_DIELECTRIC || (found == MISSING_VALUE && optopt == SHORT_DIELECTRIC))
    return take_option(call, DIELECTRIC_OPTION, value);
  if (found == MISSING_VALUE) return take_option(call, (option_id)(optopt - FIRST_OPTION), "");
  return found == OPERAND ? take_operand(chosen, call, value) : refuse_option(chosen, call, word);
}

tw_status read_arguments(const command *chosen, int count, char **words, invocation *call) {
  struct option accepted[OPTION_LIMIT] = {{0}};
  const char *letters = "-:h";
  for (int i = 0; chosen->options[i]; i++) {
    const option_id id = chosen->options[i];
    if (id == DIELECTRIC_OPTION) letters = "-:hd:";
    accepted[i] = (struct option){options[id].name + strspn(options[id].name, "-"),
                                  options[id].value ? required_argument : no_argument, NULL, FIRST_OPTION + (int)id};
  }
  /* The "-" keeps the words in their order, and the ":" keeps getopt_long silent. */
  for (int at = 1, found; (found = getopt_long(count, words, letters, accepted, NULL)) != -1; at = optind)
    TRY(take_word(chosen, call, found, words[at]));
  for (int at = optind; at < count; at++) TRY(take_operand(chosen, call, words[at]));
  if (chosen->operand && !chosen->operand_then_folder && !call->path && !call->help)
    return FAIL(call, TW_BAD_INPUT, "a file is missing; write \"tetwave %s %s\"", chosen->name, chosen->operand);
  return TW_OK;
}

void print_command_help(const command *chosen) {
  printf("Usage: tetwave %s%s%s [OPTION]...\n\n%s\n\n", chosen->name, chosen->operand ? " " : "",
         chosen->operand ? chosen->operand : "", chosen->details);
  for (const option_id *id = chosen->options; *id; id++) {
    const int width = printf("  %s %s", options[*id].name, options[*id].value ? options[*id].value : "");
    printf("%*s%s\n", 20 - width, "", options[*id].purpose);
  }
}
