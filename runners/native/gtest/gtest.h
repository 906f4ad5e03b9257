// How a GoogleTest program lists its tests, or runs some of them and no others.
#pragma once

#include "runners/native/frameworks/framework.h"

namespace heaplight::runners::native::gtest {

const Framework& framework();

}  // namespace heaplight::runners::native::gtest
