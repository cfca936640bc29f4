/* Prints docs/keys.md from the key table. */
#include "case/values.h"

#include <ctype.h>
#include <stdio.h>

static const char introduction[] =
    "<!-- Written from src/case/keys.c by: ninja -C build key_reference -->\n"
    "# Keys of a case\n\n"
    "[Case files](case.md) explains units, expressions and limits. `*` stands for a group of the mesh, or for an item\n"
    "of a list.\n";

/* What a quantity is, where the words for its value leave that open. */
static void print_quantity(const tw_key *row) {
  if (row->quantity != TW_PURE_NUMBER && row->type != TW_KEY_NUMBERS)
    printf(" ([%s](case.md#units))", tw_quantity_names[row->quantity]);
}

static void print_variants(const tw_key *type, unsigned variants, const char *before, const char *after) {
  const char *separator = before;
  for (int i = 0; variants >> i; i++)
    if (variants >> i & 1) {
      printf("%s`%s`", separator, type->words[i]);
      separator = ", ";
    }
  if (variants) printf("%s", after);
}

static void print_row(const tw_key *first, const tw_key *row, const char *value) {
  printf("| `%s`", row->name);
  if (row->spelling) printf(", `%s`", row->spelling);
  printf(" | %c%s", toupper((unsigned char)row->description[0]), row->description + 1);
  print_variants(first, row->variants, " (for ", ")");
  if (row->dimension) printf(" (in %dD)", row->dimension);
  printf(" | %s", value);
  print_quantity(row);
  printf(" | %s", row->required ? "required" : row->fallback ? row->fallback : "");
  print_variants(first, row->optional_in, ", except for ", "");
  puts(" |");
}

static tw_status print_section(tw_pool *pool, const char *path, const tw_key *key) {
  if (key->item) path = tw_pool_printf(pool, "%s.*", path), key = key->item;
  if (!path) return TW_NO_MEMORY;
  if (!key->keys) return TW_OK;
  if (*path) printf("\n## `%s`\n", path);
  if (key->type == TW_KEY_WORD) printf("\nEach is %s.\n", key->example);
  puts("\n| Key | Meaning | Value | Default |\n|---|---|---|---|");
  for (const tw_key *row = key->keys; row->name; row++) {
    const char *value = tw_describe_value(pool, row);
    if (!value) return TW_NO_MEMORY;
    print_row(key->keys, row, value);
  }
  for (const tw_key *row = key->keys; row->name; row++) {
    const char *longer = tw_pool_printf(pool, "%s%s%s", path, *path ? "." : "", row->name);
    if (row->type != TW_KEY_NUMBERS) TW_TRY(longer ? print_section(pool, longer, row) : TW_NO_MEMORY);
  }
  return TW_OK;
}

int main(void) {
  tw_context *context = tw_context_create();
  if (!context) return 1;
  tw_pool pool = {.context = context};
  fputs(introduction, stdout);
  const tw_status status = print_section(&pool, "", &tw_case_key);
  tw_pool_free(&pool);
  tw_context_free(context);
  return status != TW_OK || fflush(stdout) != 0;
}
