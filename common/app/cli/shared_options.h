/*
 * Options that several tools have. Each ..._GROUP macro is an OptionGroup that stores into `field`
 * of the tool's argument struct, and does not compile unless the field has the required type.
 */
#pragma once

#include "app/cli/descriptor.h"
#include "app/table/table_writer.h"
#include "lib/base/rng.h"
#include "lib/formats/options.h"
#include "lib/replay/replay.h"

typedef struct {
    bool text, gzip;
} EncodingOptions;

extern const Option READ_OPTIONS[], NODE_LIST_OPTIONS[], CHECKPOINT_OPTIONS[], TABLE_OPTIONS[],
    ENCODING_OPTIONS[];

// clang-format off
#define SHARED_GROUP(title, options, Type, Struct, field) \
    {title, options, _Generic(((Struct *)0)->field, Type: offsetof(Struct, field))} // NOLINT
#define READ_GROUP(Struct, field) SHARED_GROUP("Input", READ_OPTIONS, ReadOptions, Struct, field)
#define TABLE_GROUP(Struct, field) SHARED_GROUP("Output", TABLE_OPTIONS, TableStyle, Struct, field)
#define ENCODING_GROUP(Struct, field) \
    SHARED_GROUP("Output", ENCODING_OPTIONS, EncodingOptions, Struct, field)

/* READ_GROUP and --nodes, which is separate because sfgen has another option with that name. */
#define INPUT_GROUPS(Struct, field) \
    READ_GROUP(Struct, field), SHARED_GROUP("Input", NODE_LIST_OPTIONS, ReadOptions, Struct, field)
#define REPLAY_GROUPS(Struct, field) \
    SHARED_GROUP("Input", CHECKPOINT_OPTIONS, ReplayOptions, Struct, field), \
    INPUT_GROUPS(Struct, field.reading) // NOLINT(bugprone-macro-parentheses): a member designator

#define SEED_OPTION(Struct, field) \
    OPTION(Struct, field, "seed", "Seed the random number generator with S.", \
           RANGE("S", 0, (double)SEED_MAX), .default_text = "a random seed")
#define JSON_OPTION(Struct, field) OPTION(Struct, field, "json", "Write JSON Lines instead of TSV.")
#define AXIS_OPTION(Struct, field, axis, axis_letter) \
    OPTION(Struct, field, axis, "Take the " axis " values from COLUMN.", .letter = (axis_letter), \
           .argument = "COLUMN", .default_text = "selected by the kind of table")
// clang-format on
