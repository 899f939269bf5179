#pragma once
#include "../../../support/cuda/nvml.h"
