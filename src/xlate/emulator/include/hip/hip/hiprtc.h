#pragma once
#include "hip_runtime.h"

extern "C++" {
#include "../../api_rtc.h"
}
