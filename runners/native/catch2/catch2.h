// How a Catch2 program lists its tests, or runs some of them and no others.
#pragma once

#include "runners/native/frameworks/framework.h"

namespace heaplight::runners::native::catch2 {

const Framework& version_2();
const Framework& version_3();

}  // namespace heaplight::runners::native::catch2
