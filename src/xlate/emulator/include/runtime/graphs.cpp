// The functions that keep graphs.
#include "../../../support/common/graph_store.h"
