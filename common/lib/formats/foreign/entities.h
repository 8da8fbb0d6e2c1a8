/* Decodes character references, such as &#233; and &eacute;, in GML and Pajek labels. */
#pragma once

#include "lib/formats/graph_builder.h"

/* Like graph_builder_set_attribute, with the references in `text` decoded. Unknown ones remain. */
[[nodiscard]] bool set_decoded_attribute(GraphBuilder *builder, uint32_t node,
                                         NodeAttribute attribute, StringView text, Error *error);
