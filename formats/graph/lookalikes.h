/* Names are compared byte for byte. These are warnings of those that may not be meant so. */
#ifndef FORMATS_GRAPH_LOOKALIKES_H
#define FORMATS_GRAPH_LOOKALIKES_H

#include "formats/graph/file.h"

coppice_status warn_of_lookalikes(const graph_file *file);

#endif
