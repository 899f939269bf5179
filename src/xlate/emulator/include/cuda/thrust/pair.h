#pragma once
#include "../../thrust_tuples.h"
