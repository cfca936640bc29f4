/* A command's options: reading them and explaining them, from one table. */
#ifndef TW_CLI_ARGUMENTS_H
#define TW_CLI_ARGUMENTS_H

#include "command.h"

/* words[0] is the command's name. */
tw_status read_arguments(const command *chosen, int count, char **words, invocation *call);
void print_command_help(const command *chosen);

#endif
