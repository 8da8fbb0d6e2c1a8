/*
 * A YAML document as a tree that owns its nodes. Beyond libyaml's checks, it rejects duplicate
 * keys, non-scalar keys, a second document, deep nesting, and aliases that expand to too many
 * nodes. Invalid input is an ERROR_USAGE with its file, line and column. Key lookup is a linear
 * search.
 */
#pragma once

#include "app/cli/arena.h"

typedef enum : uint8_t { YAML_NULL, YAML_SCALAR, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode YamlNode;
struct YamlNode {
    YamlKind kind;
    const char *text;       /* "" for a list or a map */
    const YamlNode **items; /* in a map, keys and values alternate */
    size_t count, capacity;
    const char *file;
    size_t line, column; /* from 1; `line` is 0 for a node from yaml_put */
    const char *anchor;
    size_t expanded_size; /* the node count with aliases expanded; 0 while it is being parsed */
    YamlNode *previous;   /* the list of all nodes, in reverse order of allocation */
};

/* Zero-initialized, it is empty. */
typedef struct {
    const YamlNode *root;
    YamlNode *last_node;
    const char *file;
    Arena arena; /* owns the nodes and their strings */
} YamlTree;

/* `tree` must be freed even if these fail. */
[[nodiscard]] bool yaml_load(YamlTree *tree, const char *path, Error *error);
[[nodiscard]] bool yaml_parse(YamlTree *tree, const char *name, StringView source, Error *error);
void yaml_tree_free(YamlTree *tree);

/* Returns the value of `key`, or nullptr if it is absent or `map` is nullptr or not a map. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);

/* Sets `key` to `text`, or to an empty map if `text` is nullptr. Errors will cite `origin`. */
[[nodiscard]] bool yaml_put(YamlTree *tree, const YamlNode *map, const char *key, const char *text,
                            const char *origin, Error *error);

/* Replaces the text of a scalar with `text`, which is borrowed and must outlive its use. */
static inline void yaml_set_text(const YamlNode *node, const char *text)
{
    ((YamlNode *)node)->text = text;
}

/* Returns the path in `node`, resolved against the node's file and allocated in `arena`. */
[[nodiscard]] const char *yaml_resolve_path(const YamlNode *node, Arena *arena, Error *error);

/* Appends YAML that parses to the same tree, with aliases expanded. */
void yaml_append_document(Buffer *out, const YamlNode *root);

/* Accepts nullptr, a null node, or a map whose keys are among `keys` ("a|b"; nullptr for any). */
[[nodiscard]] bool yaml_check_map(const YamlNode *node, const char *keys, Error *error);

/* Prefixes `error` with the location of `node`, which may be nullptr. Always returns false. */
bool yaml_locate_error(const YamlNode *node, Error *error);

#define yaml_fail(error, node, ...) \
    (error_set(error, ERROR_USAGE, __VA_ARGS__), yaml_locate_error(node, error), false)
