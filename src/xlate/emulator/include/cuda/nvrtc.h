#pragma once
#include "cuda_runtime.h"

extern "C++" {
#include "../api_rtc.h"
}
