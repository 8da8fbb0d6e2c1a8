/* The entry point that libFuzzer calls for each input. */
#pragma once

#include "test_error.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
