#include "case/syntax.h"

#include <ctype.h>
#include <string.h>

/* The first row whose words are in libyaml's problem applies. Some problems only show after the place to mend. */
static const struct {
  const char *words, *remedy;
  bool at_context;
} remedies[] = {
    {"expected ':'", "write \"key: value\", with a space after the colon", true},
    {"mapping values", "indent the keys of one map alike, start a title with #, and quote a value with a colon", false},
    {"expected ',' or ']'", "close this bracket, and put commas between its items", true},
    {"expected ',' or '}'", "close this brace, put commas between its keys, and quote expressions", true},
    {"end of stream", "close this quote", true},
    {"start any token", "remove this character, or quote the value that starts with it", false},
    {"escape", "a backslash is special between double quotes, so use single ones", false},
    {"", "check the indentation, brackets and quotes here", false},
};

tw_origin tw_origin_at(const tw_source *source, yaml_mark_t mark) {
  if (source->start.line == 0) return source->start;
  return (tw_origin){source->start.source, (int)mark.line + 1, (int)mark.column + 1};
}

/* A backslash after the colon is a Windows path. */
bool tw_lacks_space(const tw_node *node) {
  const char *end = node->text;
  while (isalnum((unsigned char)*end) || *end == '_') end++;
  return end > node->text && end[0] == ':' && !strchr(" \\", end[1]);
}

tw_status tw_refuse_lacking_space(tw_pool *pool, const tw_node *node) {
  return TW_REFUSE(pool, node->origin, "\"%s\" reads as one word; put a plain space after the colon",
                   tw_excerpt_of(node->text).text);
}

/* libyaml places a fault in the encoding by its byte alone. */
static yaml_mark_t mark_of_byte(const tw_source *source, size_t offset) {
  yaml_mark_t mark = {0};
  for (size_t i = 0; i < offset && i < source->length; i++) {
    mark.line += source->bytes[i] == '\n';
    mark.column = source->bytes[i] == '\n' ? 0 : mark.column + 1;
  }
  return mark;
}

tw_status tw_refuse_syntax(tw_pool *pool, const tw_source *source, const yaml_parser_t *parser,
                           const tw_node *last_scalar) {
  if (parser->error == YAML_READER_ERROR)
    return TW_REFUSE(pool, tw_origin_at(source, mark_of_byte(source, parser->problem_offset)),
                     "this is not UTF-8 text (%s); save the case as plain text in UTF-8", parser->problem);
  if (parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer[0] == '\t')
    return TW_REFUSE(pool, tw_origin_at(source, parser->problem_mark), "YAML allows no tab here; use spaces");
  if (last_scalar && tw_lacks_space(last_scalar)) return tw_refuse_lacking_space(pool, last_scalar);
  int row = 0;
  while (!strstr(parser->problem, remedies[row].words)) row++;
  return TW_REFUSE(pool, tw_origin_at(source, remedies[row].at_context ? parser->context_mark : parser->problem_mark),
                   "this is not valid YAML (%s); %s", parser->problem, remedies[row].remedy);
}
