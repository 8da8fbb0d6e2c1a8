/* The Error that tests pass to library calls. */
#pragma once

#include "lib/base/error.h"

[[gnu::weak]] Error test_error;
