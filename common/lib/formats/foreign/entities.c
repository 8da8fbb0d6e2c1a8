#include "lib/formats/foreign/entities.h"

#include <limits.h>
#include <wchar.h>

/* Returns the code point for the text between & and ;, or 0. GML uses the names of ISO 8859-1. */
static long parse_reference(StringView reference)
{
    static const char NAMES_FROM_160[] =
        "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
        "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
        "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml "
        "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave "
        "Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil "
        "egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde "
        "ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
    const int32_t ascii =
        find_choice((const char *const[]){"amp", "quot", "lt", "gt", "apos", nullptr}, reference);
    if (ascii >= 0)
        return "&\"<>'"[ascii];
    if (view_starts_with(reference, "#")) {
        char *end = nullptr;
        const bool is_hex = view_starts_with_nocase(reference, "#x");
        const long code = strtol(reference.data + 1 + is_hex, &end, is_hex ? 16 : 10);
        return end == reference.data + reference.size && code > 0 && code <= 0x10ffff ? code : 0;
    }
    long code = 160;
    for (StringView rest = view_from_string(NAMES_FROM_160); rest.size > 0; code++)
        if (view_equals(view_take_token(&rest, ' '), reference))
            return code;
    return 0;
}

bool set_decoded_attribute(GraphBuilder *builder, uint32_t node, NodeAttribute attribute,
                           StringView text, Error *error)
{
    constexpr size_t REFERENCE_MAX_BYTES = 12;
    if (!memchr(text.data, '&', text.size))
        return graph_builder_set_attribute(builder, node, attribute, text, error);
    CLEANUP(buffer_free) Buffer decoded = {};
    for (const char *start; (start = memchr(text.data, '&', text.size));) {
        buffer_append_view(&decoded, view_take_token(&text, '&'));
        const char *end = memchr(text.data, ';', MIN(text.size, REFERENCE_MAX_BYTES));
        const long code =
            end ? parse_reference((StringView){start + 1, (size_t)(end - start - 1)}) : 0;
        char bytes[MB_LEN_MAX];
        const size_t size = code ? wcrtomb(bytes, (wchar_t)code, &(mbstate_t){}) : SIZE_MAX;
        buffer_append(&decoded, size == SIZE_MAX ? "&" : bytes, size == SIZE_MAX ? 1 : size);
        text = view_skip(text, size == SIZE_MAX ? 0 : (size_t)(end - start));
    }
    buffer_append_view(&decoded, text);
    return buffer_check(&decoded, error) &&
           graph_builder_set_attribute(builder, node, attribute, buffer_get_view(&decoded), error);
}
