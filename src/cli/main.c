/* The tetwave command: picks the subcommand, and turns its outcome into a message and an exit status. */
#include "arguments.h"
#include "print.h"

#include <signal.h>
#include <string.h>

enum { SUCCESS, FAILED_RUN, BAD_INPUT };

static const command *const commands[] = {&run_command,  &check_command, &bench_command, &relax_command,
                                          &line_command, &new_command,   &schema_command};
enum { COMMAND_COUNT = sizeof commands / sizeof(void *) };

static void print_overview(FILE *stream) {
  fputs("Usage: tetwave COMMAND [OPTION]...\n\n"
        "Solves Maxwell's equations in time on triangles and tetrahedra, on the CPU or a GPU.\n\n",
        stream);
  for (int i = 0; i < COMMAND_COUNT; i++)
    fprintf(stream, "  %-6s %-16s %s\n", commands[i]->name, commands[i]->operand ? commands[i]->operand : "",
            commands[i]->purpose);
  fputs("\n\"tetwave COMMAND --help\" lists a command's options, and \"tetwave --version\" gives\n"
        "the version. The exit status is 0 for success, 2 for bad input and 1 for a failed run.\n",
        stream);
}

static tw_status execute(invocation *call, int count, char **words) {
  const char *names[COMMAND_COUNT];
  for (int i = 0; i < COMMAND_COUNT; i++) names[i] = commands[i]->name;
  int index;
  TRY(tw_choose(call->context, "command", words[0], names, COMMAND_COUNT, &index));
  TRY(read_arguments(commands[index], count, words, call));
  if (call->help) {
    print_command_help(commands[index]);
    return TW_OK;
  }
  if (tw_rank_count(call->context) > 1 && !commands[index]->uses_ranks)
    return FAIL(call, TW_BAD_INPUT, "%s does not use ranks; start it without mpirun", names[index]);
  return commands[index]->execute(call);
}

/* `words` follow the program's name. */
static tw_status dispatch(invocation *call, int count, char **words) {
  if (count < 1) {
    if (!call->screen.silent) print_overview(stderr);
    return FAIL(call, TW_BAD_INPUT, "the command is missing");
  }
  call->help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0;
  if (call->help && count > 1) return execute(call, count - 1, words + 1);
  if (call->help)
    print_overview(stdout);
  else if (strcmp(words[0], "--version") == 0)
    printf("tetwave %s\n", tw_version());
  else
    return execute(call, count, words);
  return TW_OK;
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size then shows as a failed write, like a full disk */
  invocation call;
  tw_status status = invocation_open(&call, argc);
  if (status == TW_OK) status = dispatch(&call, argc - 1, argv + 1);
  if (status == TW_OK) status = flush_output(&call);
  if (status != TW_OK) console_say(&call.screen, "tetwave: ", invocation_error(&call));
  invocation_close(&call);
  return status == TW_OK ? SUCCESS : status == TW_BAD_INPUT ? BAD_INPUT : FAILED_RUN;
}
