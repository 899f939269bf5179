#pragma once
#include "../../../support/common/nvtx.h"
